package protect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/splice"
)

// A memory is the file that says how each rewritten entry was written before.
// Its steps hold keys, punctuation and the places of values, and never a value.
type memory struct {
	path string
	// changes are to be saved. An entry without steps is forgotten.
	changes map[entryKey][]splice.Step
}

type entryKey struct {
	File    string `json:"file"`
	Pointer string `json:"pointer"`
	Name    string `json:"name"`
}

const memoryVersion = 1

type storedMemory struct {
	Version int           `json:"version"`
	Entries []storedEntry `json:"entries"`
}

type storedEntry struct {
	entryKey
	Undo []splice.Step `json:"undo"`
}

func memoryIn(stateDir string) memory {
	return memory{path: filepath.Join(stateDir, "protected.json"), changes: map[entryKey][]splice.Step{}}
}

func keyOf(project *config.Project, entry config.Entry) entryKey {
	return entryKey{File: launch.Portable(project.Dir, entry.File), Pointer: entry.Pointer, Name: entry.Name}
}

func (m memory) read() (map[entryKey][]splice.Step, error) {
	remembered := map[entryKey][]splice.Step{}
	data, err := document.Content(m.path)
	if errors.Is(err, fs.ErrNotExist) {
		return remembered, nil
	}
	if err != nil {
		return nil, err
	}
	var stored storedMemory
	if err := json.Unmarshal(data, &stored); err != nil || stored.Version != memoryVersion {
		return nil, fmt.Errorf("%s is damaged, or from a later release; remove it to go on without it", m.path)
	}
	for _, entry := range stored.Entries {
		remembered[entry.entryKey] = entry.Undo
	}
	return remembered, nil
}

// save joins the changes to what the file holds now. Its caller has the lock.
func (m memory) save() error {
	remembered, err := m.read()
	if err != nil {
		return err
	}
	maps.Copy(remembered, m.changes)
	stored := storedMemory{Version: memoryVersion, Entries: []storedEntry{}}
	for key, steps := range remembered {
		if steps != nil {
			stored.Entries = append(stored.Entries, storedEntry{key, steps})
		}
	}
	slices.SortFunc(stored.Entries, func(a, b storedEntry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Name, b.Name))
	})
	data, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(m.path, append(data, '\n'), 0o600)
}
