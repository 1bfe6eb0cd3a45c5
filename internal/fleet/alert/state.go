package alert

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/fleet/channel"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const stateFormat = 1

// The limits on an outbox keep a server that changes again and again, while a
// channel is down, from filling the disk or the memory.
const (
	maxOutbox     = 50
	maxOutboxSize = 4 << 20
)

// unknownState is no server's state, so whatever follows it is news. That includes a recovery.
const unknownState = "unknown"

// A stateFile is what is kept for one server.
type stateFile struct {
	Format   int               `json:"format"`
	Channels map[string]*queue `json:"channels"`
	// Checksum covers the channels, so that damage cannot pass for a state.
	Checksum string `json:"checksum"`
}

// A queue is what one channel has been told, and what it has yet to be told.
type queue struct {
	// State is that of the last alert that entered the outbox.
	State  string          `json:"state"`
	Outbox []channel.Alert `json:"outbox,omitempty"`
}

// loadState returns a server's state with a queue for each destination, and for no other.
func loadState(path string, destinations []*destination) *stateFile {
	saved, err := readQueues(path)
	assumed := string(review.Clean)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		assumed = unknownState
	}
	state := &stateFile{Format: stateFormat, Channels: map[string]*queue{}}
	for _, d := range destinations {
		q := saved[d.id]
		if q == nil {
			q = &queue{State: assumed}
		}
		state.Channels[d.id] = q
	}
	return state
}

// readQueues refuses a file that is damaged or in another format.
func readQueues(path string) (map[string]*queue, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var state stateFile
	if err := json.Unmarshal(data, &state); err != nil {
		return nil, err
	}
	if state.Format != stateFormat || state.Checksum != state.checksum() {
		return nil, errors.New("the state is damaged")
	}
	return state.Channels, nil
}

// write replaces the file atomically. Only its owner may read it, since alerts quote servers.
func (s *stateFile) write(path string) error {
	s.Checksum = s.checksum()
	return atomicfile.Write(path, []byte(safetext.Document(s)), 0o600)
}

// checksum is of a canonical form, because the file spells findings with other
// escapes than they had in memory. The queues hold only what encodes.
func (s *stateFile) checksum() string {
	text, _ := json.Marshal(s.Channels)
	value, _ := canon.Parse(text)
	canonical, _ := canon.Scroll(value)
	return canon.Digest(canonical)
}

// add puts an alert at the end of the outbox, and drops others if that is then too full.
func (q *queue) add(alert channel.Alert) {
	q.State = alert.State
	q.Outbox = append(q.Outbox, alert)
	for q.tooFull() {
		i := q.leastNeeded()
		q.Outbox = slices.Delete(q.Outbox, i, i+1)
	}
}

func (q *queue) tooFull() bool {
	// How it began and how it stands are always kept.
	if len(q.Outbox) <= 2 {
		return false
	}
	size := 0
	for _, alert := range q.Outbox {
		size += len(alert.Text) + len(alert.Findings)
	}
	return len(q.Outbox) > maxOutbox || size > maxOutboxSize
}

// leastNeeded returns the first alert whose state comes again later, or else the middle one.
func (q *queue) leastNeeded() int {
	for i, alert := range q.Outbox {
		sameState := func(later channel.Alert) bool { return later.State == alert.State }
		if slices.ContainsFunc(q.Outbox[i+1:], sameState) {
			return i
		}
	}
	return len(q.Outbox) / 2
}
