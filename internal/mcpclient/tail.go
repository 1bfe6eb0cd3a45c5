package mcpclient

import (
	"bytes"
	"strings"
	"sync"
)

const (
	tailBytes = 32 << 10
	// tailLines is enough for Node.js, which follows the cause with a dozen lines of stack.
	tailLines = 20
)

// A tail keeps the end of a stream.
type tail struct {
	mu        sync.Mutex
	data      []byte
	truncated bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	// Letting it grow to twice the size spares a copy on each write.
	if len(t.data) > 2*tailBytes {
		end := t.data[len(t.data)-tailBytes:]
		t.data = append(t.data[:0], end...)
		t.truncated = true
	}
	return len(p), nil
}

// lastLines returns the last lines that are not blank, without any secret.
func (t *tail) lastLines(secrets *secrets) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := t.data
	if t.truncated {
		// The first line may begin with half a secret, which would not be recognised.
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	var lines []string
	for line := range strings.Lines(secrets.redact(string(text))) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			lines = append(lines, shorten(line))
		}
	}
	first := max(0, len(lines)-tailLines)
	return lines[first:]
}
