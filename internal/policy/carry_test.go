package policy

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/manifest"
)

func TestUpdateCarriesOnlyClearRenames(t *testing.T) {
	const find, other = "Find a user by name.", "Remove an account for good."
	tool := func(name, description string) manifest.Definition {
		return manifest.Definition{"name": name, "description": description, "inputSchema": map[string]any{"type": "object"}}
	}
	definition := func(id, description string) string { return draft(id, tool(id, description), "", Answers{}) }
	type files = map[string]string
	type tools = []manifest.Definition

	for name, c := range map[string]struct {
		files files
		tools tools
		// want has the file and the id of each definition afterwards.
		want []string
	}{
		"a prefix stays": {
			files{"find.yaml": definition("acme.find", find)}, tools{tool("Search", find)},
			[]string{"search.yaml acme.search"},
		},
		"a short name gets a prefix": {
			files{"find.yml": definition("find", find)}, tools{tool("ls", find)},
			[]string{"tool.ls.yml tool.ls"},
		},
		"a shared file keeps its name": {
			files{"find.yaml": definition("find", find) + "---\n" + definition("drop", other)},
			tools{tool("search", find), tool("erase", other)},
			[]string{"find.yaml search", "find.yaml erase"},
		},
		"no file is replaced": {
			files{"find.yaml": definition("find", find), "search.yaml": definition("drop", other)},
			tools{tool("search", find), tool("drop", other)},
			[]string{"find.yaml search", "search.yaml drop"},
		},
		"a tool spec follows too": {
			files{"specs.md": "```yaml\nid: find\ndescription: " + find + "\ninputs: {type: object}\n```\n"},
			tools{tool("search", find)},
			[]string{"search.yaml search", "specs.md search"},
		},
		"two tools fit": {
			files{"find.yaml": definition("find", find)}, tools{tool("one", find), tool("two", find)},
			[]string{"find.yaml find", "one.yaml one", "two.yaml two"},
		},
		"two definitions fit": {
			files{"one.yaml": definition("one", find), "two.yaml": definition("two", find)}, tools{tool("find", find)},
			[]string{"find.yaml find", "one.yaml one", "two.yaml two"},
		},
		"only the schema fits": {
			files{"find.yaml": definition("find", "")}, tools{tool("drop", "")},
			[]string{"drop.yaml drop", "find.yaml find"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, text := range c.files {
				if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			s := &manifest.Surface{Tools: c.tools}
			s.Server.Name = "acme"
			ignore := func(string) {}
			if _, err := Init(dir, s, InitOptions{Update: true, Warn: ignore}); err != nil {
				t.Fatal(err)
			}
			p, err := Load([]string{dir}, document.Content, ignore)
			var got []string
			for _, def := range p {
				got = append(got, filepath.Base(def.Source.File)+" "+def.ID.Value)
			}
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}
