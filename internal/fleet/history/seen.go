package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/review"
)

const seenFormat = 1

// Seen has the newest pin that watch has seen of each server. It lies outside the
// manifests' folder, so it also tells when all of that folder has been turned back.
type Seen map[string]review.Mark

type seenFile struct {
	Format int  `json:"format"`
	Pins   Seen `json:"pins"`
}

// ReadSeen returns what the file remembers. With an error, it remembers nothing.
func ReadSeen(path string) (Seen, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Seen{}, nil
	}
	if err != nil {
		return Seen{}, err
	}
	var file seenFile
	if err := json.Unmarshal(data, &file); err != nil || file.Format != seenFormat || file.Pins == nil {
		return Seen{}, fmt.Errorf("%s is damaged or from a newer ssx", path)
	}
	return file.Pins, nil
}

// Remember adds newer pins to s and to the file. Where another
// run has recorded a pin of a server since s was read, the later of the two stays.
func (s Seen) Remember(path string, newer Seen) error {
	if len(newer) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	unlock, err := atomicfile.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()

	saved, _ := ReadSeen(path) // The run has warned of a damaged file already, and begins a new one.
	for server, mark := range newer {
		isFromAnotherRun := saved[server].Digest != "" && saved[server].Digest != s[server].Digest
		if !isFromAnotherRun || mark.Time.After(saved[server].Time) {
			saved[server] = mark
		}
		s[server] = mark
	}
	data, err := json.Marshal(seenFile{Format: seenFormat, Pins: saved})
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}
