package config

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"
)

func TestScalarsStayAsTyped(t *testing.T) {
	inFolder(t, nil)
	scalars := []string{"007", "022", "0755", "TRUE", "False", "1e3", "1.10", "0x1F", "2024-01-01", "+1", "1_000", ".inf"}
	for _, v := range scalars {
		p := loadWith(t, map[string]string{
			DefaultFile: "import: c.yaml\nmanifests: " + v + "\nalerts: [{command: [x, " + v + "]}]\nservers:\n" +
				"  a: {command: [x, " + v + "], cwd: " + v + ", env: {K: " + v + "}}\n" +
				"  b: {url: u, headers: {K: " + v + "}, oauth: {issuer: i, client_id: c, client_secret: " + v + "}}\n",
			"c.yaml": "mcpServers: [{name: c, command: x, args: [" + v + "], env: {K: " + v + "}}]",
		})
		a, b, c := p.Servers[0], p.Servers[1], p.Servers[2]
		got := []string{
			p.Manifests, p.Channels[0].Target[1],
			a.Command[1], a.Dir, a.Env["K"],
			b.Headers["K"], b.OAuth["client_secret"],
			c.Command[1], c.Env["K"],
		}
		if !slices.Equal(got, slices.Repeat([]string{v}, len(got))) {
			t.Errorf("%s gives %q", v, got)
		}
	}
}

func TestABooleanStillDisables(t *testing.T) {
	inFolder(t, nil)
	p := loadWith(t, map[string]string{
		DefaultFile: "import: c.yaml\nservers: {a: {disabled: TRUE}, b: {command: x, disabled: False}}",
		"c.yaml":    "mcpServers: {c: {command: x, enabled: FALSE}, d: {command: x, disabled: 'true'}}",
	})
	if got := spell(p.Servers); got != "b x; d x" {
		t.Error(got)
	}
}

func TestOnlyAMissingProjectIsErrNoProject(t *testing.T) {
	inFolder(t, map[string]string{DefaultFile: "import: gone.json"})
	if _, err := Load("gone.yaml"); !errors.Is(err, ErrNoProject) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing project: %v", err)
	}
	if _, err := Load(DefaultFile); err != nil {
		t.Errorf("a missing import: %v", err)
	}
}

func TestAProgramThatIsOnlyGivenGuardIsNotPassedOver(t *testing.T) {
	inFolder(t, nil)
	p := loadWith(t, map[string]string{
		DefaultFile: "import: [.mcp.json]\nservers: {bank: {command: [bank]}}",
		".mcp.json": `{"mcpServers": {"alias": {"command": "ssx guard bank"}, "other": {"command": "python3 x.py ssx guard bank"}}}`,
	})
	if len(p.Servers) != 2 || p.Servers[1].Name != "other" || p.Servers[1].Problem == "" {
		t.Errorf("%+v", p.Servers)
	}
}

func TestCreate(t *testing.T) {
	inFolder(t, map[string]string{
		".mcp.json": `{"mcpServers": {"a": {"command": "x y"}, "b": {"command": "x", "disabled": true}, "c": {}}}`,
	})
	if err := Create(DefaultFile, nil); !errors.Is(err, ErrNoServers) {
		t.Errorf("with nothing found: %v", err)
	}
	found, _ := Find(".", false)
	if err := Create(DefaultFile, found); err != nil {
		t.Fatal(err)
	}
	var summaries []string
	for _, s := range loadWith(t, nil).Servers {
		summaries = append(summaries, s.Summary())
	}
	want := []string{
		"x y",
		"skipped, because it is disabled",
		"skipped (.mcp.json:1), because it has no command or URL; an extension or a hub may provide it",
	}
	if !slices.Equal(summaries, want) {
		t.Errorf("got %q", summaries)
	}

	writeFiles(t, map[string]string{DefaultFile: "mine"})
	err := Create(DefaultFile, found)
	if content, _ := os.ReadFile(DefaultFile); err == nil || string(content) != "mine" {
		t.Errorf("an existing file became %q: %v", content, err)
	}
}
