package manifest

import (
	"bytes"
	"crypto/ed25519"
	"flag"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// Every run tries the same cases, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func build(t testing.TB, tools string) *Manifest {
	t.Helper()
	s, err := NewSurface(map[string]any{"tools": fixture.JSON(t, tools), "prompts": []any{}, "instructions": "Be brief."})
	if err != nil {
		t.Fatal(err)
	}
	s.Server = Server{Name: "notes", URL: "https://example.com"}
	at := time.Unix(1700000000, 0)
	artifact := Artifact{Name: "a.tgz", Digest: "sha256:" + strings.Repeat("a", 64)}
	m, err := Build(s, Release{ScannedAt: at, ExpiresAt: at.Add(time.Hour), Artifacts: []Artifact{artifact}})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func encode(t testing.TB, m *Manifest) string {
	t.Helper()
	data, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestOneSurfaceOneFile(t *testing.T) {
	tools := []string{
		`{"name":"😀"}`, `{"name":"～","description":null}`, `{"name":"Z"}`,
		`{"name":"a","title":"1"}`, `{"name":"a","title":"2","inputSchema":{"maximum":100}}`,
	}
	want := build(t, "["+strings.Join(tools, ",")+"]")
	var names string
	for _, tool := range want.Surface().Tools {
		names += tool.Name()
	}
	if names != "Zaa～😀" {
		t.Errorf("the order is %s", names)
	}
	rapid.Check(t, func(r *rapid.T) {
		shuffled := strings.Join(rapid.Permutation(tools).Draw(r, "tools"), ",")
		if encode(t, build(t, "["+strings.Replace(shuffled, "100", "1.0e2", 1)+"]")) != encode(t, want) {
			r.Fatal("the bytes differ")
		}
	})
}

func TestDamagedManifests(t *testing.T) {
	good := encode(t, build(t, `[{"name":"a","title":"A","description":"One."},{"name":"b","inputSchema":{"type":"object"}}]`))
	for _, c := range []struct{ from, to, want string }{
		{`"ssx360.mcp-manifest.v1"`, `"other"`, "not a manifest"},
		{`manifest.v1`, `manifest.v2`, "upgrade"},
		{`"format": 1`, `"format": 2`, "upgrade"},
		{`"format": 1`, `"format": 1, "region": "eu"`, "/ssx/region, which could be a restriction: upgrade"},
		{`"prompts": []`, `"skills": []`, "upgrade"},
		{`"format": 1,`, ``, "no format"},
		{`"prompts": []`, `"prompts": [1]`, "/ssx/surface/prompts/0 is not an object"},
		{`"prompts": []`, `"prompts": [{"name":"b"},{"name":"a"}]`, "prompts is not sorted"},
		{`"2023-11-14T23:13:20Z"`, `null`, "/ssx/expires_at"},
		{`"2023-11-14T23:13:20Z"`, `"0001-01-01T00:00:00Z"`, "/ssx/expires_at"},
		{`"2023-11-14T22:13:20Z"`, `"yesterday"`, "/scanned_at"},
		{`"sha256:aaaa`, `"sha256:AAAA`, "/ssx/artifacts/0"},
		{`"name": "notes"`, `"name": 1`, "/server/name"},
		{`"input_schema_hash"`, `"title": "A", "input_schema_hash"`, "nothing else"},
		{`"description": "",`, `"description": "x",`, "surface_hash is not the hash"},
		{`"type": "object"`, `"type": "array"`, `/tools/1 ("b") does not match`},
		{`"description": "One."`, `"description": "Two."`, `/tools/0 ("a") does not match`},
		{`"tools": [`, `"tools": [{"name": ""},`, "2 entries for 3 definitions"},
		{`"scanned_at"`, `"signature": {}, "scanned_at"`, "/signature/schema"},
	} {
		damaged := []byte(strings.Replace(good, c.from, c.to, 1))
		m, err := Parse(damaged)
		if err == nil {
			err = m.Check()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) || !Is(damaged) {
			t.Errorf("%s as %s: got %v, want %q", c.from, c.to, err, c.want)
		}
	}
}

func TestAnyOneSignMakesAManifest(t *testing.T) {
	for _, text := range []string{
		`{"ssx":`, `{"s\u0073x":`, `{"tools":[],"surface_hash":`, `{"schema":"ssx360.mcp-manifest.v1"`,
	} {
		if !Is([]byte(text)) {
			t.Error(text)
		}
	}
}

func TestToolListsAreNotManifests(t *testing.T) {
	for _, text := range []string{
		``, `[]`, `{"tools":[{"name":"ssx","schema":"ssx360.mcp-manifest.v1"}]}`, `{"schema":"other"`,
	} {
		if Is([]byte(text)) {
			t.Error(text)
		}
	}
}

func TestNoManifestIsWrittenThatCannotBeRead(t *testing.T) {
	deep := `[{"name":"a","inputSchema":` + strings.Repeat(`{"items":`, 196) + "{}" + strings.Repeat("}", 196) + "}]"
	if _, err := build(t, deep).Encode(); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Error(err)
	}
}

func TestPublishedSchemaAcceptsIt(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(fixture.Shared(t, "formats/ssx360-mcp-manifest.schema.json")[0])
	if err != nil {
		t.Fatal(err)
	}
	signed := build(t, `[{"name":"a"}]`).WithSignature(Signature{Key: make([]byte, 32), Value: make([]byte, 64)}, time.Now())
	if err := schema.Validate(fixture.JSON(t, encode(t, signed))); err != nil {
		t.Error(err)
	}
	for _, name := range []string{"manifest.json", "pin.json"} {
		if err := schema.Validate(fixture.JSON(t, fixture.Read(t, "../testdata/frozen/cosigned/"+name))); err != nil {
			t.Error(err)
		}
	}
}

func TestMatrixScrollVectors(t *testing.T) {
	vectors := fixture.Shared(t, "interop/vectors/*.json")
	manifests := fixture.Shared(t, "interop/manifests/*.signed.json")
	for _, path := range append(vectors, manifests...) {
		m := &Manifest{doc: fixture.JSON(t, fixture.Read(t, path)).(map[string]any)}
		s, _ := decodeSignatures(m.doc["signature"])
		message, _ := m.SignedBytes()
		want := strings.HasPrefix(filepath.Base(path), "valid_") || strings.HasSuffix(path, ".signed.json")
		if got := s != nil && ed25519.Verify(s[0].Key, message, s[0].Value); got != want {
			t.Errorf("%s: verifies is %v", path, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(encode(f, build(f, `[{"name":"a","inputSchema":{"maximum":1.5}}]`))))
	f.Add(fixture.Read(f, "../testdata/frozen/cosigned/manifest.json"))
	f.Add(fixture.Read(f, "../testdata/frozen/cosigned/pin.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse(data)
		if err != nil {
			return
		}
		_ = m.Check()
		again, err := Parse([]byte(encode(t, m)))
		if err != nil || !Is(data) {
			t.Fatalf("it does not read back: %v", err)
		}
		before, _ := m.SignedBytes()
		if after, _ := again.SignedBytes(); !bytes.Equal(before, after) {
			t.Fatalf("writing it changes what is signed: %s", after)
		}
	})
}
