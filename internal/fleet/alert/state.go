package alert

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const stateFormat = 1

// unknownState is no server's state, so whatever follows it is news. That includes a recovery.
const unknownState = "unknown"

// A stateFile is what is kept for one server.
type stateFile struct {
	Format   int               `json:"format"`
	Channels map[string]*queue `json:"channels"`
	// Checksum covers the channels, so that damage cannot pass for a state.
	Checksum string `json:"checksum"`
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
