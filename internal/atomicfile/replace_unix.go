//go:build !windows

package atomicfile

import (
	"io/fs"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// replace renames a new file over path. With despiteUmask, the permissions are kept exactly.
func replace(path string, data []byte, perm fs.FileMode, despiteUmask bool) error {
	permissions := renameio.WithPermissions(perm)
	if despiteUmask {
		permissions = renameio.WithStaticPermissions(perm)
	}
	f, err := renameio.NewPendingFile(path, permissions, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer f.Cleanup() //nolint:errcheck // the first error is the one to report
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.CloseAtomicallyReplace()
}
