package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/canon"
)

// Is reports whether data claims to be a manifest, so that a damaged one is
// never mistaken for a plain list of tools.
func Is(data []byte) bool {
	text, err := canon.Text(data)
	if err != nil {
		return false
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return false
	}
	for dec.PeekKind() == '"' {
		token, err := dec.ReadToken()
		if err != nil {
			return false
		}
		key := token.String()
		if key == "ssx" || key == "surface_hash" {
			return true
		}
		if value, _ := dec.ReadValue(); key == "schema" && bytes.HasPrefix(value, []byte(`"`+schemaFamily)) {
			return true
		}
	}
	return false
}

// Parse reads a manifest's file and checks its shape. It checks neither the
// signature nor the hashes: package verify does.
func Parse(data []byte) (*Manifest, error) {
	v, err := canon.Parse(data)
	if err != nil {
		return nil, err
	}
	doc, _ := v.(map[string]any)
	return decode(doc)
}

func decode(doc map[string]any) (*Manifest, error) {
	if id, _ := doc["schema"].(string); !strings.HasPrefix(id, schemaFamily) {
		return nil, errors.New("not a manifest: it does not name the schema " + schemaID + "; ssx scan writes one")
	} else if id != schemaID {
		return nil, tooNew(fmt.Sprintf("the schema %.80q", id))
	}
	m := &Manifest{doc: doc}
	for _, step := range []func() error{m.decodeExtension, m.decodeEntries, m.decodeHeader} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	var err error
	m.signature, err = decodeSignature(doc["signature"])
	if err != nil {
		return nil, err
	}
	return m, nil
}

func tooNew(what string) error {
	return fmt.Errorf("this release does not know %s, which could be a restriction: upgrade ssx", what)
}

func (m *Manifest) decodeHeader() (err error) {
	if m.release.ScannedAt, err = timeAt("/scanned_at", m.doc["scanned_at"]); err != nil {
		return err
	}
	if !isDigest(m.doc["surface_hash"]) {
		return errors.New("/surface_hash is not a SHA-256 digest")
	}
	server, ok := m.doc["server"].(map[string]any)
	if !ok && m.doc["server"] != nil {
		return errors.New("/server is not an object")
	}
	for name, field := range m.surface.Server.fields() {
		if *field, ok = server[name].(string); !ok && server[name] != nil {
			return fmt.Errorf("/server/%s is not a string", name)
		}
	}
	return nil
}

func (m *Manifest) decodeEntries() (err error) {
	if m.entries, err = definitions("tools", m.doc["tools"]); err != nil {
		return err
	}
	for i, entry := range m.entries {
		if _, ok := entry["description"].(string); !ok || !isDigest(entry["input_schema_hash"]) || len(entry) != 3 {
			return fmt.Errorf("/tools/%d must have a name, a description, an input_schema_hash and nothing else", i)
		}
	}
	if m.surface == nil {
		m.surface = &Surface{Tools: m.entries, HashOnly: true}
	}
	return nil
}

func (m *Manifest) decodeExtension() (err error) {
	v, present := m.doc["ssx"]
	if !present {
		return nil
	}
	ssx, _ := v.(map[string]any)
	if stated, ok := ssx["format"].(json.Number); !ok {
		return errors.New("/ssx has no format number")
	} else if !canon.Equal(stated, format) {
		return tooNew(fmt.Sprintf("format %.20s", stated))
	}
	if err := onlyKnown("/ssx", ssx, "format", "surface", "protocol", "expires_at", "artifacts", "policy", "launch"); err != nil {
		return err
	}
	if policy, stored := ssx["policy"]; stored {
		if m.release.Policy, err = definitions("ssx/policy", policy); err != nil {
			return err
		}
	}
	if launch, stored := ssx["launch"]; stored && !isDigest(launch) {
		return errors.New("/ssx/launch is not a SHA-256 digest")
	}
	m.release.Launch, _ = ssx["launch"].(string)
	surface, _ := ssx["surface"].(map[string]any)
	if err := onlyKnown("/ssx/surface", surface, append([]string{"instructions"}, listNames...)...); err != nil {
		return err
	}
	if m.surface, err = NewSurface(surface); err != nil {
		return fmt.Errorf("/ssx/surface%w", err)
	}
	m.surface.Protocol, _ = ssx["protocol"].(string)
	if expiry, stored := ssx["expires_at"]; stored {
		if m.release.ExpiresAt, err = timeAt("/ssx/expires_at", expiry); err != nil {
			return err
		}
	}
	m.release.Artifacts, err = decodeArtifacts(ssx["artifacts"])
	return err
}

func decodeArtifacts(v any) ([]Artifact, error) {
	items, ok := v.([]any)
	if !ok && v != nil {
		return nil, errors.New("/ssx/artifacts is not an array")
	}
	var artifacts []Artifact
	for i, item := range items {
		members, _ := item.(map[string]any)
		name, named := members["name"].(string)
		if !named || !isDigest(members["digest"]) {
			return nil, fmt.Errorf("/ssx/artifacts/%d must have a name and a SHA-256 digest", i)
		}
		artifacts = append(artifacts, Artifact{name, members["digest"].(string)})
	}
	return artifacts, nil
}

func onlyKnown(pointer string, members map[string]any, known ...string) error {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(known, name) {
			return tooNew(fmt.Sprintf("%s/%.80s", pointer, name))
		}
	}
	return nil
}

func timeAt(pointer string, v any) (time.Time, error) {
	text, _ := v.(string)
	t, err := time.Parse(time.RFC3339, strings.ToUpper(text))
	if err != nil || t.IsZero() { // the zero time would read as "never expires"
		return t, fmt.Errorf("%s is not an RFC 3339 time", pointer)
	}
	return t, nil
}

func isDigest(v any) bool {
	text, _ := v.(string)
	hex, ok := strings.CutPrefix(text, "sha256:")
	return ok && len(hex) == 64 && strings.Trim(hex, "0123456789abcdef") == ""
}
