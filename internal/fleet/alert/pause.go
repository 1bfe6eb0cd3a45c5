package alert

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
)

// longestPause bounds what a receiver can ask for, so that one wrong answer cannot silence a channel for days.
const longestPause = time.Hour

// A pause is a time in which a channel is sent nothing. A file carries it to the next run.
type pause struct {
	// file holds the end as an RFC 3339 time. Without a file, the pause ends with the run.
	file string
	end  time.Time
}

// loadPause ignores a damaged file, and an end that only a wrong clock can have written.
func loadPause(file string) pause {
	text, _ := os.ReadFile(file)
	end, err := time.Parse(time.RFC3339Nano, strings.TrimSpace(string(text)))
	if err != nil || time.Until(end) > longestPause {
		return pause{file: file}
	}
	return pause{file: file, end: end}
}

// start begins a pause, unless its length is 0.
func (p *pause) start(length time.Duration) {
	if length == 0 {
		return
	}
	p.end = time.Now().Add(min(length, longestPause))
	if p.file != "" {
		// If this is lost, the receiver only has to ask again.
		_ = atomicfile.Write(p.file, []byte(p.end.UTC().Format(time.RFC3339Nano)+"\n"), 0o600)
	}
}

// wait returns when the pause is over, or with an error when the context ends.
func (p *pause) wait(ctx context.Context) error {
	select {
	case <-time.After(time.Until(p.end)):
	case <-ctx.Done():
	}
	return ctx.Err()
}
