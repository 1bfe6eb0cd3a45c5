package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/parallel"
)

// Build returns the unsigned manifest of a surface. Equal arguments give equal
// bytes, whatever the order of the definitions.
func Build(s *Surface, r Release) (*Manifest, error) {
	if s.HashOnly {
		return nil, errors.New("the source holds only hashes, and a manifest needs the definitions: scan the server itself")
	}
	surface := surfaceJSON(s)
	sorted, err := NewSurface(surface)
	if err != nil {
		return nil, err
	}
	entries, err := entriesOf(sorted.Tools, canon.JCS)
	if err != nil {
		return nil, err
	}
	hash, err := surfaceHash(entries)
	if err != nil {
		return nil, err
	}
	doc := map[string]any{
		"schema":       schemaID,
		"scanned_at":   timestamp(r.ScannedAt),
		"tools":        entries,
		"surface_hash": hash,
		"ssx":          extensionJSON(surface, s.Protocol, r),
	}
	if s.Server != (Server{}) {
		doc["server"] = serverJSON(s.Server)
	}
	// Decoding it proves that Parse will accept what is written.
	return decode(doc)
}

// extensionJSON returns the member "ssx".
func extensionJSON(surface map[string]any, protocol string, r Release) map[string]any {
	ssx := map[string]any{"format": format, "surface": surface}
	if protocol != "" {
		ssx["protocol"] = protocol
	}
	if !r.ExpiresAt.IsZero() {
		ssx["expires_at"] = timestamp(r.ExpiresAt)
	}
	if len(r.Artifacts) > 0 {
		ssx["artifacts"] = artifactsJSON(r.Artifacts)
	}
	if r.Launch != "" {
		ssx["launch"] = r.Launch
	}
	if len(r.Policy) > 0 {
		ssx["policy"] = sortedJSON(r.Policy, "id")
	}
	if r.Previous != "" {
		ssx["previous"] = r.Previous
	}
	if len(r.PreviousSigners) > 0 {
		ssx["previous_signers"] = keysJSON(r.PreviousSigners)
	}
	if r.Reason != "" {
		ssx["reason"] = strings.ToValidUTF8(r.Reason, "\uFFFD")
	}
	if r.From != nil {
		ssx["release"] = originJSON(r.From)
	}
	if len(r.Forms) > 0 {
		ssx["forms"] = sortedJSON(r.Forms, "name")
	}
	return ssx
}

func surfaceJSON(s *Surface) map[string]any {
	members := map[string]any{"tools": []any{}}
	if s.Instructions != nil {
		members["instructions"] = *s.Instructions
	}
	for _, list := range s.lists() {
		if *list.field != nil {
			members[list.name] = sortedJSON(*list.field, "name")
		}
	}
	return members
}

func serverJSON(s Server) map[string]any {
	members := map[string]any{}
	for name, field := range s.fields() {
		if *field != "" {
			members[name] = *field
		}
	}
	return members
}

// artifactsJSON lists each artifact once.
func artifactsJSON(artifacts []Artifact) []any {
	list := make([]Definition, len(artifacts))
	for i, a := range artifacts {
		list[i] = Definition{"name": a.Name, "digest": a.Digest}
	}
	return slices.CompactFunc(sortedJSON(list, "name"), canon.Equal)
}

// sortedJSON normalizes definitions, and orders them by one member and then by their encoding.
func sortedJSON(list []Definition, member string) []any {
	type row struct {
		name    string
		value   any
		encoded []byte
	}
	uses := make(map[string]int, len(list))
	for _, definition := range list {
		name, _ := definition[member].(string)
		uses[name]++
	}
	rows := parallel.Map(list, func(definition Definition) row {
		r := row{value: canon.Normalize(map[string]any(definition))}
		r.name, _ = definition[member].(string)
		if uses[r.name] > 1 { // Only a tie needs the encoding.
			r.encoded, _ = canon.Scroll(r.value) // An error comes up again when the manifest is encoded.
		}
		return r
	})
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.name, b.name), bytes.Compare(a.encoded, b.encoded))
	})
	items := make([]any, len(rows))
	for i := range rows {
		items[i] = rows[i].value
	}
	return items
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
