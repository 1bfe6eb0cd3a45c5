package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

// Check reports whether the manifest agrees with itself: its lists are in
// order, surface_hash is that of the entries, and the entries are those of the
// definitions.
func (m *Manifest) Check() error {
	if !inOrder(m.entries) {
		return errors.New("/tools is not sorted by name")
	}
	hash, err := surfaceHash(m.doc["tools"])
	if err != nil {
		return err
	}
	if hash != m.doc["surface_hash"] {
		return errors.New("/surface_hash is not the hash of /tools")
	}
	if m.surface.HashOnly {
		return nil
	}
	for _, name := range listNames {
		if !inOrder(*m.surface.lists()[name]) {
			return fmt.Errorf("/ssx/surface/%s is not sorted by name", name)
		}
	}
	if len(m.entries) != len(m.surface.Tools) {
		return fmt.Errorf("/tools has %d entries for %d definitions", len(m.entries), len(m.surface.Tools))
	}
	entries, err := entriesOf(m.surface.Tools)
	if err != nil {
		return err
	}
	for i, entry := range m.entries {
		if !canon.Equal(entries[i], map[string]any(entry)) {
			return fmt.Errorf("/tools/%d (%.80q) does not match its definition", i, entry.Name())
		}
	}
	return nil
}

func inOrder(list []Definition) bool {
	return slices.IsSortedFunc(list, func(a, b Definition) int { return cmp.Compare(a.Name(), b.Name()) })
}
