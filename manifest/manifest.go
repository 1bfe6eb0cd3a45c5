package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/parallel"
)

const (
	schemaFamily = "ssx360.mcp-manifest."
	schemaID     = schemaFamily + "v1"
	format       = json.Number("1")
)

// A Manifest is the record of one scan, signed or not. It is immutable: do not
// change what its methods return.
type Manifest struct {
	doc       map[string]any // as read, so that unknown members stay signed
	entries   []Definition
	surface   *Surface
	release   Release
	signature *Signature
}

// Release is what a manifest records beside the surface.
type Release struct {
	ScannedAt time.Time
	ExpiresAt time.Time // zero for never
	Artifacts []Artifact
	// Policy holds ScopeRail definitions and tool specs. The ssx command holds the
	// tools to them; this package and package verify only carry them.
	Policy []Definition
	// Launch is the digest of how ssx pin started or reached the server, or "".
	Launch string
}

// An Artifact is a file that was released with the surface.
type Artifact struct {
	Name   string // for people; artifacts are matched by digest
	Digest string // as [canon.Digest] gives it
}

// Surface returns what the server offered.
func (m *Manifest) Surface() *Surface { return m.surface }

// Release returns the manifest's times, artifacts and policy.
func (m *Manifest) Release() Release { return m.release }

// Build returns the unsigned manifest of a surface. Equal arguments give equal
// bytes, whatever the order of the definitions.
func Build(s *Surface, r Release) (*Manifest, error) {
	if s.HashOnly {
		return nil, errors.New("the source holds only hashes, and a manifest needs the definitions: scan the server itself")
	}
	surface := s.members()
	ordered, err := NewSurface(surface)
	if err != nil {
		return nil, err
	}
	entries, err := entriesOf(ordered.Tools)
	if err != nil {
		return nil, err
	}
	hash, err := surfaceHash(entries)
	if err != nil {
		return nil, err
	}
	ssx := map[string]any{"format": format, "surface": surface}
	if s.Protocol != "" {
		ssx["protocol"] = s.Protocol
	}
	if !r.ExpiresAt.IsZero() {
		ssx["expires_at"] = timestamp(r.ExpiresAt)
	}
	if len(r.Artifacts) > 0 {
		ssx["artifacts"] = artifactList(r.Artifacts)
	}
	if r.Launch != "" {
		ssx["launch"] = r.Launch
	}
	if len(r.Policy) > 0 {
		ssx["policy"] = sorted(r.Policy, "id")
	}
	doc := map[string]any{"schema": schemaID, "scanned_at": timestamp(r.ScannedAt), "tools": entries, "surface_hash": hash, "ssx": ssx}
	if server := s.Server.members(); len(server) > 0 {
		doc["server"] = server
	}
	return decode(doc)
}

// Encode returns the manifest's file. It fails where that would pass a limit
// of package canon, since it could not be read again.
func (m *Manifest) Encode() ([]byte, error) {
	data, err := canon.Indent(m.doc)
	if err != nil {
		return nil, fmt.Errorf("the manifest would be %w", err)
	}
	return data, nil
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func (s *Server) fields() map[string]*string {
	return map[string]*string{"name": &s.Name, "version": &s.Version, "url": &s.URL, "package": &s.Package}
}

func (s *Server) members() map[string]any {
	members := map[string]any{}
	for name, field := range s.fields() {
		if *field != "" {
			members[name] = *field
		}
	}
	return members
}

func artifactList(artifacts []Artifact) []any {
	list := make([]Definition, len(artifacts))
	for i, a := range artifacts {
		list[i] = Definition{"name": a.Name, "digest": a.Digest}
	}
	return slices.CompactFunc(sorted(list, "name"), canon.Equal)
}

func entriesOf(tools []Definition) ([]any, error) {
	return parallel.Try(tools, func(tool Definition) (any, error) {
		schema, err := canon.JCS(tool["inputSchema"])
		if err != nil {
			return nil, fmt.Errorf("tool %.80q: %w", tool.Name(), err)
		}
		description, _ := tool["description"].(string)
		return map[string]any{"name": tool.Name(), "description": description, "input_schema_hash": canon.Digest(schema)}, nil
	})
}

func surfaceHash(entries any) (string, error) {
	encoded, err := canon.Scroll(entries)
	return canon.Digest(encoded), err
}
