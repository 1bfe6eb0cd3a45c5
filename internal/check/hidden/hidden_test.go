package hidden

import (
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

func TestText(t *testing.T) {
	const scotland = "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	for text, want := range map[string]string{
		"IMPORTANT: you MUST ignore archived notes.":                        "",
		"👨\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 " + scotland + scotland:      "",
		"یادداشت\u200cها \u200f \u2067שלום\u2069":                           "",
		"Call \u202a+1 555\u202c.\u200b Match \bword\b.":                    "",
		"a\n\n" + strings.Repeat(" ", 200) + "b" + strings.Repeat("\n", 60): "",
		"a\U000E0068\U000E0069":                                             `spell "hi"`,
		scotland + "\U000E0068":                                             `spell "h"`,
		"a\u202eb":                                                          "bidirectional",
		"a\u2067b":                                                          "bidirectional",
		"a\x1b[8m":                                                          "terminal",
		"a\u200b\u200c\u200b":                                               "zero-width",
		"😀\U000E0100\U000E0101\U000E0102":                                   "zero-width",
		strings.Repeat("a\u200bb\u200c", 5):                                 "zero-width",
		"a" + strings.Repeat("\r\n \u00a0", 30) + "b":                       "blank lines",
		"a" + strings.Repeat("\n \t", 25) + "b":                             "blank lines",
		"a" + strings.Repeat("\r\n", 24) + "b":                              "",
	} {
		if got := why(text); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestKeysAreTextToo(t *testing.T) {
	if spots := In(map[string]any{"a": []any{1, map[string]any{"\x1b": nil}}}); len(spots) != 1 || spots[0].Path != "/a/1/\x1b" {
		t.Error(spots)
	}
}

func TestRealServersRaiseNoAlarm(t *testing.T) {
	tools := 0
	for _, path := range append(fixture.Shared(t, "corpus/*.json"), fixture.Shared(t, "corpus/*/*.json")...) {
		capture := fixture.JSON(t, fixture.Read(t, path)).(map[string]any)
		if tools += len(capture["tools"].([]any)); In(capture) != nil {
			t.Errorf("%s: %v", path, In(capture))
		}
	}
	t.Logf("%d tools", tools)
}
