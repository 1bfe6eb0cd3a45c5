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

// These are all the members that "ssx" and its "surface" may have.
var (
	extensionMembers = []string{
		"format", "surface", "protocol", "expires_at", "artifacts", "policy", "launch",
		"previous", "previous_signers", "reason", "release", "forms",
	}
	surfaceMembers = []string{"instructions", "tools", "prompts", "resourceTemplates", "resources"}
)

// Is reports whether data claims to be a manifest, so that a damaged one is
// never mistaken for a plain list of tools.
func Is(data []byte) bool {
	text, err := canon.Text(data)
	if err != nil {
		return false
	}
	// The decoder is lenient, so that it gets past damage to the member that tells.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	first, err := decoder.ReadToken()
	if err != nil || first.Kind() != '{' {
		return false
	}
	for decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		key := token.String()
		if key == "ssx" || key == "surface_hash" {
			return true
		}
		value, _ := decoder.ReadValue() // A damaged value reads as nil.
		if key == "schema" && bytes.HasPrefix(value, []byte(`"`+schemaFamily)) {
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
	id, _ := doc["schema"].(string)
	if !strings.HasPrefix(id, schemaFamily) {
		return nil, errors.New("not a manifest: it does not name the schema " + schemaID + "; ssx scan writes one")
	}
	if id != schemaID {
		return nil, tooNew(fmt.Sprintf("the schema %.80q", id))
	}
	m := &Manifest{doc: doc}
	// The extension comes first, so that a newer format is named as such and not as damage.
	err := m.decodeExtension()
	if err != nil {
		return nil, err
	}
	m.entries, err = decodeEntries(doc["tools"])
	if err != nil {
		return nil, err
	}
	if m.surface == nil {
		m.surface = &Surface{Tools: m.entries, HashOnly: true}
	}
	m.release.ScannedAt, err = decodeTime("/scanned_at", doc["scanned_at"])
	if err != nil {
		return nil, err
	}
	if !isDigest(doc["surface_hash"]) {
		return nil, errors.New("/surface_hash is not a SHA-256 digest")
	}
	m.surface.Server, err = decodeServer(doc["server"])
	if err != nil {
		return nil, err
	}
	m.signatures, err = decodeSignatures(doc["signature"])
	if err != nil {
		return nil, err
	}
	return m, nil
}

// decodeExtension fills in the surface and the release from the member "ssx", if there is one.
func (m *Manifest) decodeExtension() error {
	v, present := m.doc["ssx"]
	if !present {
		return nil
	}
	ssx, _ := v.(map[string]any)
	stated, ok := ssx["format"].(json.Number)
	if !ok {
		return errors.New("/ssx has no format number")
	}
	if !canon.Equal(stated, format) {
		return tooNew(fmt.Sprintf("format %.20s", stated))
	}
	if err := checkMembers("/ssx", ssx, extensionMembers); err != nil {
		return err
	}
	members, _ := ssx["surface"].(map[string]any)
	if err := checkMembers("/ssx/surface", members, surfaceMembers); err != nil {
		return err
	}
	surface, err := NewSurface(members)
	if err != nil {
		return fmt.Errorf("/ssx/surface%w", err)
	}
	surface.Protocol, _ = ssx["protocol"].(string)
	m.surface = surface
	m.release, err = decodeRelease(ssx)
	if err != nil {
		return err
	}
	return m.release.decodeHistory(ssx)
}

// decodeRelease reads the optional members of "ssx".
func decodeRelease(ssx map[string]any) (Release, error) {
	var release Release
	var err error
	if policy, present := ssx["policy"]; present {
		release.Policy, err = decodeDefinitions("ssx/policy", policy)
		if err != nil {
			return Release{}, err
		}
	}
	if forms, present := ssx["forms"]; present {
		release.Forms, err = decodeForms(forms)
		if err != nil {
			return Release{}, err
		}
	}
	if launch, present := ssx["launch"]; present {
		if !isDigest(launch) {
			return Release{}, errors.New("/ssx/launch is not a SHA-256 digest")
		}
		release.Launch = launch.(string)
	}
	if expiry, present := ssx["expires_at"]; present {
		release.ExpiresAt, err = decodeTime("/ssx/expires_at", expiry)
		if err != nil {
			return Release{}, err
		}
	}
	release.Artifacts, err = decodeArtifacts(ssx["artifacts"])
	return release, err
}

func decodeArtifacts(v any) ([]Artifact, error) {
	items, ok := v.([]any)
	if !ok && v != nil {
		return nil, errors.New("/ssx/artifacts is not an array")
	}
	var artifacts []Artifact
	for i, item := range items {
		members, _ := item.(map[string]any)
		name, hasName := members["name"].(string)
		if !hasName || !isDigest(members["digest"]) {
			return nil, fmt.Errorf("/ssx/artifacts/%d must have a name and a SHA-256 digest", i)
		}
		artifacts = append(artifacts, Artifact{Name: name, Digest: members["digest"].(string)})
	}
	return artifacts, nil
}

func decodeEntries(v any) ([]Definition, error) {
	entries, err := decodeDefinitions("tools", v)
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		_, hasDescription := entry["description"].(string)
		if !hasDescription || !isDigest(entry["input_schema_hash"]) || len(entry) != 3 {
			return nil, fmt.Errorf("/tools/%d must have a name, a description, an input_schema_hash and nothing else", i)
		}
	}
	return entries, nil
}

func decodeServer(v any) (Server, error) {
	members, ok := v.(map[string]any)
	if !ok && v != nil {
		return Server{}, errors.New("/server is not an object")
	}
	var server Server
	for name, field := range server.fields() {
		text, ok := optionalString(members[name])
		if !ok {
			return Server{}, fmt.Errorf("/server/%s is not a string", name)
		}
		*field = text
	}
	return server, nil
}

func decodeTime(pointer string, v any) (time.Time, error) {
	text, _ := v.(string)
	// RFC 3339 allows a lower-case t and z, which time.Parse does not.
	t, err := time.Parse(time.RFC3339, strings.ToUpper(text))
	// The zero time is refused because it would read as "never expires".
	if err != nil || t.IsZero() {
		return time.Time{}, fmt.Errorf("%s is not an RFC 3339 time", pointer)
	}
	return t, nil
}

// checkMembers refuses an object that has a member other than the known ones.
func checkMembers(pointer string, members map[string]any, known []string) error {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(known, name) {
			return tooNew(fmt.Sprintf("%s/%.80s", pointer, name))
		}
	}
	return nil
}

func tooNew(what string) error {
	return fmt.Errorf("this release does not know %s, which could be a restriction: upgrade ssx", what)
}

func isDigest(v any) bool {
	text, _ := v.(string)
	hex, ok := strings.CutPrefix(text, "sha256:")
	return ok && len(hex) == 64 && strings.Trim(hex, "0123456789abcdef") == ""
}
