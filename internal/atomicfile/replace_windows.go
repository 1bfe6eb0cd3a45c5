package atomicfile

import (
	"io/fs"
	"os"
)

// replace renames a new file over path. It does without renameio, which has no Windows version.
func replace(path string, data []byte, perm fs.FileMode, _ bool) error {
	staged, err := stage(path, data, perm)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	return os.Rename(staged, path)
}
