package alert

import (
	"context"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// A lockResult is a lock that is held, or why there is none.
type lockResult struct {
	unlock func()
	err    error
}

// lockInBackground locks a folder. Waiting for a file lock cannot be
// interrupted, so a lock that comes after the context has ended is given back.
func lockInBackground(ctx context.Context, dir string) <-chan lockResult {
	results := make(chan lockResult)
	go func() {
		unlock, err := lockFolder(dir)
		select {
		case results <- lockResult{unlock: unlock, err: err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	return results
}

func lockFolder(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(filepath.Join(dir, ".lock")).Lock()
}
