// Package atomicfile writes files so that a failure or a crash leaves the old
// content or the new, whole.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces the file's content. An existing file keeps its permissions,
// and a symbolic link stays one. A pipe or a device is written in place.
func Write(path string, data []byte, perm fs.FileMode) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		err = replace(linkTarget(path), data, perm, false)
	case !info.Mode().IsRegular() || namesOpenFile(path):
		err = appendTo(path, data)
	default:
		err = replace(linkTarget(path), data, info.Mode().Perm(), true)
	}
	return failure(path, err)
}

// Create writes a new file. If one exists, the error is [fs.ErrExist].
func Create(path string, data []byte, perm fs.FileMode) error {
	staged, err := stage(path, data, perm)
	if err != nil {
		return failure(path, err)
	}
	defer os.Remove(staged)
	// Unlike a rename, a link never replaces a file.
	return failure(path, os.Link(staged, path))
}

// stage writes a temporary file beside path, and returns its name.
func stage(path string, data []byte, perm fs.FileMode) (string, error) {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	err = cmp.Or(err, f.Chmod(perm), f.Sync(), f.Close())
	if err != nil {
		_ = os.Remove(f.Name())
		return "", err
	}
	return f.Name(), nil
}

// namesOpenFile spots /dev/stdout and its kin, behind which a shell may have put a log.
func namesOpenFile(path string) bool {
	return strings.HasPrefix(path, "/dev/std") ||
		strings.HasPrefix(path, "/dev/fd/") ||
		strings.HasPrefix(path, "/proc/self/fd/")
}

func appendTo(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return cmp.Or(err, f.Close())
}

// linkTarget follows links even to a file that does not exist yet.
func linkTarget(path string) string {
	const mostLinks = 40 // It is the limit of Linux, and ends a loop of links.
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// failure names the user's file, not the temporary one.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
