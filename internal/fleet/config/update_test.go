package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func loadText(t *testing.T, text string) *Project {
	t.Helper()
	path := filepath.Join(t.TempDir(), DefaultFile)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	project, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func TestImportsAreAddedInEachForm(t *testing.T) {
	for before, want := range map[string]string{
		"import:\n  - a # why\n\n# end\n": "import:\n  - a # why\n  - \"b\"\n\n# end\n",
		"import: [a] # why\r\n":           "import: [a, \"b\"] # why\r\n",
		"import: a":                       `import: ["a", "b"]`,
		"import: # why\nmanifests: m\n":   "import: [\"b\"] # why\nmanifests: m\n",
		"manifests: m\n":                  "manifests: m\nimport: [\"b\"]\n",
		`{"import": ["a"]}`:               `{"import": ["a", "b"]}`,
	} {
		file, err := loadText(t, before).WithImports([]Found{{Path: "b"}})
		if err != nil || string(file.After) != want {
			t.Errorf("%q: got %q, %v", before, file.After, err)
		}
	}
}

func TestGuardSettingsAreAddedWhereThereAreNone(t *testing.T) {
	for before, want := range map[string]string{
		"import: a # why\n":                    "import: a # why\nguard:\n  ALL\n  contact: \"us\"\n",
		"guard:\nimport: a\n":                  "guard: {ALL, contact: \"us\"}\nimport: a\n",
		"guard:\n    deny: x # why\n":          "guard:\n    deny: x # why\n    ALL\n    contact: \"us\"\n",
		"guard: {tolerate: none, contact: me}": `guard: {tolerate: none, contact: "us"}`,
		"guard: {tolerate: [], contact: us}":   "",
		"manifests: |\n  m\n":                  "guard:\n  ALL\n  contact: \"us\"\nmanifests: |\n  m\n",
	} {
		file, _, err := loadText(t, before).WithGuardSettings("us")
		want = strings.Replace(want, "ALL", `tolerate: ["compatible", "added", "text"]`, 1)
		if err != nil || string(file.After) != want {
			t.Errorf("%q: got %q, %v", before, file.After, err)
		}
	}
}

func TestSettingsReachTheImportedServer(t *testing.T) {
	client := filepath.Join(t.TempDir(), ".mcp.json")
	if err := os.WriteFile(client, []byte(`{"mcpServers": {"a": {"command": "a"}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	s := loadText(t, "import: "+client+"\nservers: {a: {threshold: 2, fail_on: any, timeout: 5s}}").Servers[0]
	if s.Own || s.Summary() != "a" || s.Threshold != 2 || s.FailOn[0] != "any" || s.Timeout.Seconds() != 5 {
		t.Errorf("%+v", s)
	}
	// The server may be in a file that cannot be read, which is a finding and no error.
	if project := loadText(t, "import: gone.json\nservers: {a: {threshold: 2}}"); !project.Servers[0].Unreadable {
		t.Errorf("%+v", project.Servers[0])
	}
}
