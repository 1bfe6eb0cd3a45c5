package safetext

import "testing"

func TestShellWord(t *testing.T) {
	for word, want := range map[string]string{
		"notes@cursor": "notes@cursor",
		"My Notes":     "'My Notes'",
		"a;b":          "'a;b'",
		"Ann's":        `'Ann'\''s'`,
		"":             "''",
	} {
		if got := ShellWord(word); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
