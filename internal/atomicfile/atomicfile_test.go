//go:build unix

package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func expect(t *testing.T, path, content string, perm fs.FileMode) {
	t.Helper()
	data, _ := os.ReadFile(path)
	if info, err := os.Lstat(path); err != nil || string(data) != content || info.Mode() != perm {
		t.Errorf("%s holds %q: %v, %v", path, data, info, err)
	}
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := cmp.Or(os.Symlink("file", "link"), Write("link", []byte("one"), 0o600), os.Chmod("file", 0o666), Write("link", []byte("two"), 0o600)); err != nil {
		t.Fatal(err)
	}
	expect(t, "file", "two", 0o666)
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestWriteToAPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := syscall.Mkfifo("pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	received := make(chan []byte)
	go func() {
		data, _ := os.ReadFile("pipe")
		received <- data
	}()
	if err := Write("pipe", []byte("one"), 0o600); err != nil || string(<-received) != "one" {
		t.Error(err)
	}
}

func TestCreateNeverReplaces(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := cmp.Or(Create("key", []byte("one"), 0o600), Create("key", []byte("two"), 0o644)); !errors.Is(err, fs.ErrExist) {
		t.Error(err)
	}
	expect(t, "key", "one", 0o600)
	if err := Write("no/such", nil, 0o600); err == nil || !strings.HasPrefix(err.Error(), "cannot write no/such: no such file") {
		t.Error(err)
	}
}

func TestLockMakesRunsTakeTurnsAndLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	var runs sync.WaitGroup
	for range 20 {
		runs.Go(func() {
			unlock, err := Lock("file")
			if err != nil {
				t.Error(err)
				return
			}
			defer unlock()
			data, _ := os.ReadFile("file")
			if err := Write("file", append(data, 'x'), 0o600); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	expect(t, "file", strings.Repeat("x", 20), 0o600)
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}
