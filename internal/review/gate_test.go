package review

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/finding"
)

func TestGate(t *testing.T) {
	findings := []finding.Finding{
		{Message: "a", Rule: finding.DescriptionChanged, Kind: finding.Tool, Name: "ns:find", Path: "/description"},
		{Message: "b", Rule: finding.SchemaUndecided, Kind: finding.Tool, Name: "add", Path: "/inputSchema/properties/x:y/format"},
		{Message: "c", Rule: finding.SameMeaning, Kind: finding.Tool, Name: "instructions", Path: "/description"},
		{Message: "d", Rule: finding.InstructionsChanged, Kind: finding.Instructions},
		{Message: "e", Rule: finding.DescriptionChanged, Kind: finding.Resource, Name: "note://1", Path: "/description"},
		{Message: "f", Rule: finding.SignerUntrusted},
	}
	for flags, want := range map[[2]string]string{
		{"", ""}:                                "abdef/",
		{"any", ""}:                             "abcdef/",
		{"breaking, cosmetic", ""}:              "bcf/",
		{"", "*:/description"}:                  "bdef/ac",
		{"", "*:/"}:                             "def/abc",
		{"", "*:/desc"}:                         "abdef/",
		{"", "*:signer-untrusted"}:              "abdef/",
		{"", "ns:f*:description-changed"}:       "bdef/a",
		{"", "add:/inputSchema/properties/x:y"}: "adef/b",
		{"", "instructions:/"}:                  "abef/d",
		{"", "resource/note://*:/description"}:  "abdf/e",
		{"", "prompt/*:/description"}:           "abdef/",
		{"braking", ""}:                         "error",
		{"risky,", ""}:                          "error",
		{"", "add"}:                             "error",
		{"", "add:"}:                            "error",
		{"", ":/description"}:                   "error",
		{"", "add:no-such-rule"}:                "error",
	} {
		got := "error"
		if gate, err := NewGate(strings.FieldsFunc(flags[0], func(rune) bool { return false }), Matches(strings.Fields(flags[1]))); err == nil {
			var r Result
			gate.add(&r, "", "", findings)
			got = messages(r.Failing()) + "/" + messages(r.Waived)
		}
		if got != want {
			t.Errorf("%q: failing/waived is %s, want %s", flags, got, want)
		}
	}
}

func messages(findings []finding.Finding) (all string) {
	for _, f := range findings {
		all += f.Message
	}
	return all
}

func FuzzWaivers(f *testing.F) {
	f.Add("search_*:/inputSchema/a:b/", "search_notes")
	f.Add("resource/note://?*:same-meaning", "note://1")
	f.Fuzz(func(t *testing.T, text, name string) {
		w, err := parseWaiver(text)
		if err != nil || !utf8.ValidString(text+" "+name) {
			return
		}
		expression := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(w.names))
		want := regexp.MustCompile("(?s)^" + expression + "$").MatchString(name)
		if got := w.covers(finding.Finding{Kind: w.kind, Name: name, Rule: w.rule, Path: w.pointer + "/below"}); got != want {
			t.Fatalf("%+v covers %q: %v", w, name, got)
		}
	})
}
