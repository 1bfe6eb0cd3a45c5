package alert

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
)

const (
	stateFormat = 1
	maxOutbox   = 50
)

// A record is the file that is kept for one server.
type record struct {
	Format   int               `json:"format"`
	Channels map[string]*queue `json:"channels"`
	Checksum string            `json:"checksum"` // of channels, so that damage cannot pass for a state
}

// A queue is what one channel has been told, and has yet to be.
type queue struct {
	State  string  `json:"state"` // the last that entered the outbox
	Outbox []Alert `json:"outbox,omitempty"`
}

func (r *record) checksum() string {
	text, _ := json.Marshal(r.Channels) // it holds only what encodes
	v, _ := canon.Parse(text)           // findings keep their spelling, which the file's need not be
	text, _ = canon.Scroll(v)
	return canon.Digest(text)
}

// A Ledger sends one round's alerts, and remembers them in a folder.
type Ledger struct {
	dir      string
	channels []*channel
	unlock   func()
}

// Open waits until no other run uses the folder. If the folder cannot be used,
// the ledger still sends alerts, and the error says that they will repeat.
func Open(ctx context.Context, dir string, p *config.Project) (*Ledger, error) {
	l := &Ledger{dir: dir, channels: channelsOf(p), unlock: func() {}}
	if len(l.channels) == 0 {
		return l, nil
	}
	locked := make(chan error)
	var unlock func()
	go func() {
		err := os.MkdirAll(dir, 0o700)
		if err == nil {
			unlock, err = lockedfile.MutexAt(filepath.Join(dir, ".lock")).Lock()
		}
		select {
		case locked <- err:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case err := <-locked:
		if err != nil {
			return l, fmt.Errorf("the state cannot be kept, so alerts will repeat: %w", err)
		}
		l.unlock = unlock
		return l, nil
	case <-ctx.Done():
		return l, context.Cause(ctx)
	}
}

// Close lets other runs use the folder.
func (l *Ledger) Close() { l.unlock() }

// Notify sends what each channel has yet to hear of a server. An alert is saved
// before it is sent, and removed after, so a kill can repeat it but not lose it.
// It returns the number that are left for the next run, and why.
func (l *Ledger) Notify(ctx context.Context, server string, r *review.Result) (pending int, _ error) {
	if len(l.channels) == 0 {
		return 0, nil
	}
	path := filepath.Join(l.dir, config.FileName(server))
	earlier, assumed := read(path)
	now, state, changed := &record{Format: stateFormat, Channels: map[string]*queue{}}, identity(r), false
	for _, c := range l.channels {
		q := earlier[c.id()]
		if q == nil {
			q = &queue{State: assumed}
		}
		if now.Channels[c.id()] = q; q.State != state {
			q.State, q.Outbox, changed = state, trimmed(append(q.Outbox, newAlert(server, r))), true
		}
	}
	var problems []error
	if changed {
		problems = append(problems, now.write(path))
	}
	for _, c := range l.channels {
		q := now.Channels[c.id()]
		for len(q.Outbox) > 0 {
			if err := c.deliver(ctx, q.Outbox[0]); errors.Is(err, errResting) {
				break
			} else if err != nil {
				problems = append(problems, fmt.Errorf("an alert on %s will be sent on the next run, since it did not reach %w", server, err))
				break
			}
			q.Outbox = q.Outbox[1:]
			problems = append(problems, now.write(path))
		}
		pending += len(q.Outbox)
	}
	return pending, cmp.Or(problems...)
}

// read also returns the state to assume for a channel without a queue. For a
// damaged file that is no real state, so that even a recovery is sent again.
func read(path string) (queues map[string]*queue, assumed string) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, string(review.Clean)
	}
	var r record
	if err != nil || json.Unmarshal(data, &r) != nil || r.Format != stateFormat || r.Checksum != r.checksum() {
		return nil, "unknown"
	}
	return r.Channels, string(review.Clean)
}

func (r *record) write(path string) error {
	r.Checksum = r.checksum()
	return atomicfile.Write(path, []byte(report.JSON(r)), 0o600)
}

// trimmed bounds the outbox of a server that flaps while a channel is down. A
// state that comes again later goes first.
func trimmed(outbox []Alert) []Alert {
	if len(outbox) <= maxOutbox {
		return outbox
	}
	repeated := slices.IndexFunc(outbox, func(a Alert) bool {
		return len(slices.DeleteFunc(slices.Clone(outbox), func(b Alert) bool { return a.State != b.State })) > 1
	})
	drop := repeated
	if drop < 0 {
		drop = len(outbox) / 2
	}
	return slices.Delete(outbox, drop, drop+1)
}
