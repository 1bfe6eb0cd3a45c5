package atomicfile

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock has runs take turns at a file, so that none overwrites what another has
// just written. The lock is a hidden file beside it, which unlock removes.
func Lock(path string) (unlock func(), err error) {
	target := linkTarget(path)
	name := filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".lock")
	for {
		lock, err := lockedfile.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, failure(path, err)
		}
		held, err := lock.Stat()
		if err != nil {
			_ = lock.Close()
			return nil, failure(path, err)
		}
		current, err := os.Stat(name)
		if err == nil && os.SameFile(held, current) {
			return func() {
				_ = os.Remove(name)
				_ = lock.Close()
			}, nil
		}
		// The run before this one has removed the file, so a lock on it keeps nobody out.
		_ = lock.Close()
	}
}
