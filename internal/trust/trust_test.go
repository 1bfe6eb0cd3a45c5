package trust

import (
	"bytes"
	"crypto/ed25519"
	"os"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/keys"
)

// keyOf returns a public key whose comment is the name.
func keyOf(name string) string {
	private := ed25519.NewKeyFromSeed(bytes.Repeat([]byte(name[:1]), ed25519.SeedSize))
	return keys.Format(private.Public().(ed25519.PublicKey)) + " " + name
}

func TestResolve(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SSX_HOME", t.TempDir())
	loader := Loader{Read: document.Content, Warn: func(message string) { t.Error(message) }}
	if _, err := (Editor{Loader: loader}).Add([]string{keyOf("own")}, "", 0); err != nil {
		t.Fatal(err)
	}
	if _, err := (Editor{Loader: loader}).Revoke([]string{keyOf("revoked")}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("project.pub", []byte(keyOf("project")), 0o600); err != nil {
		t.Fatal(err)
	}
	const unset = "(unset)"
	for _, test := range []struct {
		named, variable, project string
		want                     string
	}{
		{keyOf("named"), keyOf("variable"), "project.pub", "named revoked chosen"},
		{"", keyOf("variable"), "project.pub", "variable revoked chosen"},
		{"", unset, "project.pub", "project revoked chosen"},
		{"", unset, "", "own revoked"},
		{"", " ", "project.pub", "error"},
		{"missing.pub", unset, "project.pub", "error"},
	} {
		t.Setenv("SSX_TRUST", test.variable)
		if test.variable == unset {
			os.Unsetenv("SSX_TRUST")
		}
		list, err := loader.Resolve(listOf(test.named), listOf(test.project))
		var got []string
		for _, entry := range list.Entries {
			got = append(got, entry.Comment)
		}
		if list.Chosen {
			got = append(got, "chosen")
		}
		if err != nil {
			got = append(got, "error")
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %v, %v", test, got, err)
		}
	}
}

func listOf(source string) []string {
	if source == "" {
		return nil
	}
	return []string{source}
}
