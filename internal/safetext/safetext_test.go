package safetext

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ssx-mcp/ssx/canon"
)

// Every run tries the same cases, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestLines(t *testing.T) {
	for in, want := range map[string]string{
		"déjà 😀 a::b":               "déjà 😀 a::b",
		"\x1b[2J\r\t\u009b":         `\u001b[2J\r\t\u009b`,
		"a\u202eb\u200b\U000e0041":  `a\u202eb\u200b\U000e0041`,
		"::error::x\n  ::warning::": "\\u003a:error::x\n  \\u003a:warning::",
		"a ##[error] ##vso[x]":      `a ##\u005berror] ##vso\u005bx]`,
		"\x9b":                      "\ufffd",
	} {
		if got := Lines(in); got != want {
			t.Errorf("%q gives %q", in, got)
		}
	}
}

func TestJSONKeepsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "##[\U000e0041"
		encoded, _ := json.Marshal(text)
		safe := Defuse(JSON(string(encoded)))
		if back, err := canon.Parse([]byte(safe)); err != nil || back != text || strings.ContainsFunc(safe, canon.Invisible) || strings.Contains(safe, "##[") {
			t.Fatal(safe, err)
		}
	})
}

func TestEncoding(t *testing.T) {
	value := []string{"<a> & \u202e ##[x]"}
	if got := Compact(value); got != `["<a> & \u202e ##[x]"]` {
		t.Error(got)
	}
	if got := Document(value); got != "[\n  \"<a> & \\u202e ##\\u005bx]\"\n]\n" {
		t.Error(got)
	}
}
