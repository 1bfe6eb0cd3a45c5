package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// withoutFingerprints drops what differs between runs, since each makes a new key.
func withoutFingerprints(text string) string {
	return regexp.MustCompile(`SHA256:\S+`).ReplaceAllString(text, "")
}

func TestDemoPrintsWhatTheReadmeShowsAndLeavesNothing(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, shown, _ := strings.Cut(string(readme), "```console\n")
	shown, _, _ = strings.Cut(shown, "```")
	if shown == "" || !strings.Contains(withoutFingerprints(out.String()), withoutFingerprints(shown)) {
		t.Errorf("the README shows\n%s\nbut the demo prints\n%s", shown, &out)
	}
}
