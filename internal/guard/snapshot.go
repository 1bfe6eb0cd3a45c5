package guard

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/ssx-mcp/ssx/internal/policy"
)

// A snapshot remembers what some files and folders held, by their digests.
// Times and sizes would not do: an edit can keep both.
type snapshot struct {
	mu      sync.Mutex // A policy's files are read side by side.
	digests map[string]string
}

func newSnapshot() *snapshot { return &snapshot{digests: map[string]string{}} }

// track notes the paths as they are now. It is called before they are read,
// so that a change made in between shows up at the next look.
func (s *snapshot) track(paths ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range paths {
		if _, noted := s.digests[path]; !noted {
			s.digests[path] = digestOf(path)
		}
	}
}

// changed reports whether any path holds something else than it did.
func (s *snapshot) changed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, digest := range s.digests {
		if digestOf(path) != digest {
			return true
		}
	}
	return false
}

// digestOf covers a file's content, or the names of the policy files in a folder.
// It also covers an error, so that a file which appears or goes is a change.
func digestOf(path string) string {
	hash := sha256.New()
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		err = writeNames(hash, path)
	case info.Mode().IsRegular():
		err = writeContent(hash, path)
	}
	// A pipe adds nothing. It can be read only once, so it cannot change.
	return fmt.Sprintf("%x %v", hash.Sum(nil), err)
}

func writeNames(w io.Writer, dir string) error {
	names, err := policy.Files(dir)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%q", names)
	return err
}

func writeContent(w io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}
