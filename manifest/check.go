package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/canon"
)

// Check reports whether the manifest agrees with itself: its lists are in
// order, surface_hash is that of the entries, and the entries are those of the
// definitions.
func (m *Manifest) Check() error {
	if !sortedByName(m.entries) {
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
	for _, list := range m.surface.lists() {
		if !sortedByName(*list.field) {
			return fmt.Errorf("/ssx/surface/%s is not sorted by name", list.name)
		}
	}
	return m.checkEntries()
}

// checkEntries compares each entry with the one that its definition gives.
func (m *Manifest) checkEntries() error {
	if len(m.entries) != len(m.surface.Tools) {
		return fmt.Errorf("/tools has %d entries for %d definitions", len(m.entries), len(m.surface.Tools))
	}
	want, err := entriesOf(m.surface.Tools, fastJCS)
	if err != nil {
		return err
	}
	for i, entry := range m.entries {
		if !canon.Equal(want[i], map[string]any(entry)) {
			return fmt.Errorf("/tools/%d (%.80q) does not match its definition", i, entry.Name())
		}
	}
	return nil
}

// fastJCS gives the same bytes as [canon.JCS] in less time. It only checks
// hashes: those that are written all come from gowebpki/jcs.
func fastJCS(v any) ([]byte, error) {
	// Scroll refuses a number out of range, which Canonicalize would clamp.
	text, err := canon.Scroll(v)
	if err != nil {
		return nil, err
	}
	// Scroll's keys are unique and sorted. JCS sorts them otherwise only where there are surrogates.
	mayHaveSurrogates := bytes.Contains(text, []byte(`\ud`))
	value := jsontext.Value(text)
	err = value.Canonicalize(jsontext.AllowDuplicateNames(true), jsontext.ReorderRawObjects(mayHaveSurrogates))
	return value, err
}

func sortedByName(list []Definition) bool {
	return slices.IsSortedFunc(list, func(a, b Definition) int { return cmp.Compare(a.Name(), b.Name()) })
}
