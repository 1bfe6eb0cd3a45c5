package canon

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode/utf16"
)

func parse(t *testing.T, text string) any {
	t.Helper()
	v, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEncodings(t *testing.T) {
	// The Scroll column is what Python's json.dumps writes.
	for _, c := range []struct{ in, jcs, scroll, normal string }{
		{`1.0`, `1`, `1.0`, `1`},
		{`-0`, `0`, `0`, `0`},
		{`-0.0`, `0`, `-0.0`, `0`},
		{`1E21`, `1e+21`, `1e+21`, `1e+21`},
		{`1e16`, `10000000000000000`, `1e+16`, `10000000000000000`},
		{`1e15`, `1000000000000000`, `1000000000000000.0`, `1000000000000000`},
		{`0.0001`, `0.0001`, `0.0001`, `0.0001`},
		{`0.00001`, `0.00001`, `1e-05`, `0.00001`},
		{`1e-7`, `1e-7`, `1e-07`, `1e-7`},
		{`9007199254740993`, `9007199254740992`, `9007199254740993`, `9007199254740993`},
		{`"\u007f\u0001\b/<é"`, "\"\x7f\\u0001\\b/<é\"", `"\u007f\u0001\b/<\u00e9"`, `"\u007f\u0001\b/<é"`},
		{`"\u202e\udb40\udc41##[x"`, "\"\u202e\U000e0041##[x\"", `"\u202e\udb40\udc41##[x"`, `"\u202e\udb40\udc41##\u005bx"`},
		{`{"～":[],"😀":{}}`, `{"😀":{},"～":[]}`, `{"\uff5e":[],"\ud83d\ude00":{}}`, "{\n  \"～\": [],\n  \"😀\": {}\n}"},
	} {
		v := parse(t, c.in)
		gotJCS, _ := JCS(v)
		gotScroll, _ := Scroll(v)
		gotNormal, _ := Indent(Normalize(v))
		if string(gotJCS) != c.jcs || string(gotScroll) != c.scroll || string(gotNormal) != c.normal+"\n" {
			t.Errorf("%s gives %s, %s and %s", c.in, gotJCS, gotScroll, gotNormal)
		}
	}
}

func TestRefusalsNameThePlace(t *testing.T) {
	for in, want := range map[string]string{
		" \n":                            "empty",
		"{\"a\":\n[{\"b\":1,\"b\":2}]}":  `line 2, column 9 (/a/0/b): repeated key "b"`,
		`{"a":1,"\u0061":2}`:             "repeated key",
		`{"a":"\ud83d"}`:                 "(/a): invalid surrogate",
		`{"a":1e999}`:                    "(/a): number 1e999 is out of range",
		"1" + strings.Repeat("0", 400):   "out of range",
		`{"a":[1,`:                       "cut short",
		"{}\n{}":                         "line 2, column 1: more text",
		`[1,]`:                           "line 1",
		"[\"caf\xe9\"]":                  "invalid UTF-8",
		"\xff\xfe\x00\x00[":              "UTF-32",
		"\xff\xfe\"\x00\x3d\xd8\"\x00":   "lone surrogate",
		"\xfe\xff\x00\n\x00\"\xdc\x00":   "line 2, column 2: lone surrogate",
		`{"a":[1,]}`:                     "remove the comma",
		"{// a\n}":                       "remove the comment",
		`{“a”:1}`:                        "curly quotes",
		"```json\n{}":                    "Markdown fence",
		"{\"a\":\u00a01}":                "no-break space",
		"\xff\xfe1\x00 ":                 "half a character",
		strings.Repeat("[", MaxDepth+1):  "limit of 200",
		strings.Repeat(`{"a":`, 100_000): "limit of 200",
	} {
		if _, err := Parse([]byte(in)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", in, err, want)
		}
	}
	parse(t, strings.Repeat("[", MaxDepth)+strings.Repeat("]", MaxDepth))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "{\r\n\t\"a\": \"é😀\ufffd\"\r\n}\r\n"
	files := []string{"\ufeff" + text}
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		for _, mark := range []string{"", "\ufeff"} {
			var data []byte
			for _, unit := range utf16.Encode([]rune(mark + text)) {
				data = order.AppendUint16(data, unit)
			}
			files = append(files, string(data))
		}
	}
	for _, file := range files {
		if got := parse(t, file); !Equal(got, map[string]any{"a": "é😀\ufffd"}) {
			t.Errorf("%q gives %v", file, got)
		}
	}
}

func TestEqual(t *testing.T) {
	for pair, want := range map[string]bool{
		`[100, 1.0e2]`: true, `[0, -0.0]`: true, `[1e21, 1000000000000000000000]`: true,
		`[{"a":1,"b":2}, {"b":2,"a":1}]`:       true,
		`[9007199254740992, 9007199254740993]`: false, `[1, "1"]`: false,
		`[[], {}]`: false, `[{"a":null}, {}]`: false, `[null, {}]`: false,
	} {
		if v := parse(t, pair).([]any); Equal(v[0], v[1]) != want || Equal(v[1], v[0]) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestSizeLimits(t *testing.T) {
	if _, err := Read(endless{}); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("an endless stream: %v", err)
	}
	if data, err := Read(io.LimitReader(endless{}, MaxSize)); err != nil || len(data) != MaxSize {
		t.Errorf("a stream at the limit: %v", err)
	}
	var wide any = make([]any, 400_000)
	for range 190 {
		wide = []any{wide}
	}
	if _, err := Indent(wide); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a small value whose indentation passes the limit: %v", err)
	}
}

func TestEncodersRefuseWhatIsNotJSON(t *testing.T) {
	for _, v := range []any{1, "\xff", json.Number("NaN"), map[string]any{"a": []string{}}} {
		if text, err := Scroll(v); err == nil {
			t.Errorf("%#v gives %s", v, text)
		}
	}
}
