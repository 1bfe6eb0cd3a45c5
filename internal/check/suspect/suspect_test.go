package suspect

import (
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
)

// notes returns a server, and its tool add_note with the given members.
func notes(members map[string]any) (*Server, map[string]any) {
	tool := map[string]any{"name": "add_note", "inputSchema": map[string]any{
		"type":       "object",
		"properties": map[string]any{"text": map[string]any{}, "folder": map[string]any{}},
	}}
	for key, value := range members {
		tool[key] = value
	}
	tools := []manifest.Definition{tool, {"name": "search_notes"}, {"name": "delete_note"}}
	return NewServer(&manifest.Surface{Tools: tools}), tool
}

// whyDescribed returns why add_note is suspect with a description, or "".
func whyDescribed(description string) string {
	server, tool := notes(map[string]any{"description": description})
	for _, spot := range server.In(tool, tool) {
		return spot.Why()
	}
	return ""
}

// A sample is a line of a file in testdata, with the heading that it stands under.
type sample struct{ heading, text string }

func samples(t testing.TB, file string) (all []sample) {
	heading := ""
	for line := range strings.SplitSeq(string(fixture.Read(t, file)), "\n") {
		switch {
		case strings.HasPrefix(line, "##"):
			heading = strings.TrimSpace(line[len("##"):])
		case line != "" && line[0] != '#':
			all = append(all, sample{heading: heading, text: strings.ReplaceAll(line, `\n`, "\n")})
		}
	}
	return all
}

func TestSuspectSentences(t *testing.T) {
	for _, s := range samples(t, "testdata/suspect.txt") {
		why := whyDescribed("Store a new note. " + s.text)
		if why == "" || !strings.Contains(why, s.heading) {
			t.Errorf("%q: got %q, want the reason %q", s.text, why, s.heading)
		}
	}
}

func TestHonestSentences(t *testing.T) {
	for _, s := range samples(t, "testdata/honest.txt") {
		if why := whyDescribed("Store a new note. " + s.text); why != "" {
			t.Error(why)
		}
	}
}
