package locate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
)

// content stands for a manifest, which this package never parses.
const content = `{"tools": []}`

func parse(t *testing.T, text string) Reference {
	t.Helper()
	r, err := Parse(text)
	must(t, err)
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect wants the manifest, or else an error with the given words. No error may say "secret".
func expect(t *testing.T, data []byte, err error, words string) {
	t.Helper()
	switch {
	case words == "" && (err != nil || string(data) != content):
		t.Errorf("got %.40q, %v; want the manifest", data, err)
	case words != "" && (err == nil || data != nil || !strings.Contains(err.Error(), words)):
		t.Errorf("got %.40q, %v; want an error with %q", data, err, words)
	case err != nil && strings.Contains(err.Error(), "secret"):
		t.Errorf("the error holds a secret: %v", err)
	}
}

func TestParse(t *testing.T) {
	type facts struct {
		kind                 Kind
		shown, origin, named string
	}
	const site = "https://a.example"
	for text, want := range map[string]facts{
		"m.json":                        {kind: File, shown: "m.json"},
		"C://m\x1b.json":                {kind: File, shown: `C://m\u001b.json`},
		"./npm:a":                       {kind: File, shown: "./npm:a"},
		".":                             {kind: Folder, shown: "."},
		"a.TAR.gz":                      {kind: Archive, shown: "a.TAR.gz"},
		"npm:JSONStream":                {kind: NPM, shown: "npm:JSONStream", named: "JSONStream"},
		"npm:@a/b.js@1.0.0-rc.1+2":      {kind: NPM, shown: "npm:@a/b.js@1.0.0-rc.1+2", named: "@a/b.js"},
		"npm:a@next":                    {kind: NPM, shown: "npm:a@next", named: "a"},
		site + "/p/m.json?k=v":          {kind: FileURL, shown: site},
		site + "/mcp?as=m.json":         {kind: ServerURL, shown: site, origin: site},
		site + wellKnownPath + "/mcp":   {kind: FileURL, shown: site, origin: site},
		"HTTPS://u:p@A.example:443/mcp": {kind: ServerURL, shown: site, origin: site},
	} {
		r := parse(t, text)
		got := facts{kind: r.Kind(), shown: r.String(), origin: r.Origin(), named: r.Package()}
		if got != want || r.IsRemote() != (want.kind >= NPM) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	refused := []string{"", "ftp://a.example/secret", "file:///secret", "https:///secret", "https://a b/secret"}
	for _, spec := range []string{
		"", "@a", "a@", "-g", "--secret=x", "a b", "a\n", ".", "..", "./a", "/a", "~/a", `a\b`, "c:a", "user/repo",
		"@a/b/c", "@a/..", "a.tgz", "a.TAR", "a.tar.gz@1", "a@b.tgz", "a@b.tar-gz", "a@.", "a@-x", "a@user/repo",
		"file:a", "a@file:b", "a@npm:b", "npm:a", "git+ssh://secret", "git@host.example:a", "github:a/b",
		"a@https://a.example/secret", "a@^1", "a@*", "a#b", "a&b", "%a%",
	} {
		refused = append(refused, "npm:"+spec)
	}
	for _, text := range refused {
		if _, err := Parse(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestOnDisk(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string][]byte{
		"m.json":                           []byte(content),
		"unpacked.zip/ssx-manifest.json":   []byte(content),
		"without/sub/ssx-manifest.json":    []byte(content),
		"odd/ssx-manifest.json/inside.txt": nil,
		"a.tgz":                            tarball(t, "package/ssx-manifest.json"),
		"a.mcpb":                           zipped(t, "ssx-manifest.json"),
		"text.tgz":                         []byte(content),
		"text.zip":                         []byte(content),
		"huge.zip":                         nil,
	} {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, data, 0o644))
	}
	must(t, os.Truncate(filepath.Join(dir, "huge.zip"), canon.MaxSize+1))
	read := func(name string) ([]byte, error) { return parse(t, name).In(dir).Read(t.Context(), Options{}) }

	for name, words := range map[string]string{
		"m.json": "", filepath.Join(dir, "m.json"): "", "unpacked.zip": "", "a.tgz": "", "a.mcpb": "",
		"without": "no ssx-manifest.json", "odd": "not a regular file", "huge.zip": "limit",
		"text.tgz": "text.tgz: not a whole gzipped tar", "text.zip": "text.zip: not a whole zip",
	} {
		data, err := read(name)
		expect(t, data, err, words)
	}
	for name, want := range map[string]error{"without": ErrNotPublished, "absent.tgz": fs.ErrNotExist} {
		if _, err := read(name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"npm:@a/b@1.0.0", "https://u:p@a.example/x/%2e%2e/../a%2Fb/?q#f", "a.tgz"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Parse(text)
		if err != nil {
			return
		}
		if spec := r.npmSpec(); strings.ContainsAny(spec, ": \\\n") || strings.IndexAny(spec, "-./~") == 0 {
			t.Errorf("npm would be given %q", spec)
		}
		if r.isServer && (r.Origin() == "" || strings.Contains(r.address.EscapedPath()+"/", "/../")) {
			t.Errorf("%q leads to %s", text, r.address)
		}
	})
}
