package document

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// Every run tries the same cases, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestEveryFormGivesTheSameValue(t *testing.T) {
	want := fixture.JSON(t, `{"id": "a", "n": [16, 1.5, 9007199254740993], "on": "2026-01-01"}`)
	const body = "id: a\nn: [0x10, 1.5, 9007199254740993]\non: 2026-01-01\n"
	for text, line := range map[string]int{
		body: 2,
		"\ufeff# c\r\n---\r\n" + strings.ReplaceAll(body, "\n", "\r\n") + "---\r\n":                     4,
		"<<: {id: &x a, on: 2026-01-01, n: 0}\nid: *x\nn: [16, 1.5, 9007199254740993]":                  3,
		"\n{\"id\": \"a\",\n\t\"n\": [16, 1.5, 9007199254740993], \"on\": \"2026-01-01\"}":              3,
		"[Home](x)\n\n```json\n{ /* no */ }\n```\n```yaml\n" + body + "```\n":                           8,
		"Some prose.\n\n- item\n  ~~~YAML title\n  " + strings.ReplaceAll(body, "\n", "\n  ") + "~~~\n": 6,
		"````markdown\n```yaml\nid: shown\n```\n````\n```yml\n" + body + "```":                          8,
	} {
		docs, err := Read("f", []byte(text))
		if err != nil || len(docs) != 1 || !canon.Equal(docs[0].Value, want) || docs[0].Get("/n/9").Line() != line {
			t.Errorf("%q gives %v, %v", text, docs, err)
		}
	}
	if docs, err := Read("f", []byte("id: a\ndescription: |\n  ```yaml\n  id: b\n  ```\n")); err != nil || docs[0].Text("/id") != "a" {
		t.Errorf("a fence in a string: %v, %v", docs, err)
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		bomb:                                "limit",
		"a: &a [*a]":                        "limit",
		"a: " + strings.Repeat("[", 20000):  "limit",
		"a: " + strings.Repeat("x", 17<<20): "limit",
		"a: 1\nb: 2\na: 3":                  `line 3: repeated key "a"`,
		"a: .inf":                           "line 1: JSON has no value",
		"a: !include b":                     "the tag !include",
		"a: {{b}}":                          "a key is not text",
		"# T\n\n```yaml\na: 1\n\tb: 2\n```": "line 5: not valid YAML",
		"# T\n\n```yaml\nid: a\n":           "line 3: the yaml block is never closed",
		"a:\n\tb: 1":                        "indent with spaces",
		"a: 1\nb:\u00a02\nc: 3":             "no-break space",
		"a: 1\n\nb: caf\xe9\n":              "line 3: not valid YAML: incomplete UTF-8 octet sequence; the file is not UTF-8",
		"a: 1\n\nb: \x1b[0m\n":              "line 3: not valid YAML: control characters",
		"```json\n{}\n```":                  "remove the Markdown fence",
		"// a\n{\n\"a\": 1,\n\"b\": 2}":     "remove the comment",
		`{“a”: 1}`:                          "curly quotes",
		`{"a": 1, /* b */ }`:                "remove the comment",
		`[1, 2, ]`:                          "remove the comma",
		"[\"caf\xe9\"]":                     "the file is not UTF-8",
		`{"a": 1,}`:                         "line 1, column",
	} {
		if _, err := Read("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestYAMLReadsBack(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"no", "<<", "~", "1e3", "a: b", "a #b", " a\n", "\U000e0041", "null"}))
	rapid.Check(t, func(t *rapid.T) {
		v := map[string]any{texts.Draw(t, "key"): []any{texts.Draw(t, "text"), fixture.NewRandom(rapid.Uint64().Draw(t, "seed")).Value(2)}}
		text := YAML("v", v)
		if docs, err := Read("f", []byte(text)); err != nil || !canon.Equal(docs[0].Get("/v").Value, v) {
			t.Fatalf("%s: %v", text, err)
		}
	})
}

func TestReplaceKeepsAllElse(t *testing.T) {
	value := fixture.JSON(t, `{"a": 2, "z": {"type": "null"}}`)
	for before, after := range map[string]string{
		"# top\nid:   x # mine\n\ns: # why\n  z: {}\n  # about a\n  a: 1 # one\n  gone: 1\n\n# next\nk: 'v'\n": "# top\nid:   x # mine\n\ns: # why\n  z:\n    type: \"null\"\n  # about a\n  a: 2 # one\n\n# next\nk: 'v'\n",
		"Text.\r\n\r\n```yaml\r\ns: {}\r\n```\r\n":                                                             "Text.\r\n\r\n```yaml\r\ns:\r\n  a: 2\r\n  z:\r\n    type: \"null\"\r\n```\r\n",
		"{\n  \"s\": {},  \"k\": 1.0\n}":                                                                       "{\n  \"s\": {\n    \"a\": 2,\n    \"z\": {\n      \"type\": \"null\"\n    }\n  },  \"k\": 1.0\n}",
		"s: &shared {}\nk: *shared\n":                                                                          "",
	} {
		path := filepath.Join(t.TempDir(), "f")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		docs, _ := ReadFile(path)
		if got, err := docs[0].Get("/s").Replace(value); string(got) != after {
			t.Errorf("%q gives %q, %v", before, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a: &x [1, {b: *x}]\n---\n<<: {c: 0o7}", "# T\n```yaml\nid: a\n```", `{"a": [1]}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		docs, _ := Read("f", data)
		for _, d := range docs {
			if _, err := canon.Scroll(d.Value); err != nil || d.Get("/a/0").Line() < 1 {
				t.Fatalf("%v: %v", d.Value, err)
			}
		}
	})
}

func FuzzReplace(f *testing.F) {
	for _, seed := range []string{"# top\ns: # why\n  a: &x 1\nk: *x\n", "k: 1\n---\n{'s': [1]}", "T\r\n```yaml\r\ns: {}\r\n```\r\n", `{"s": 1}`} {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "f")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		docs, _ := ReadFile(path)
		for i, d := range docs {
			if d.Members()["s"] == nil {
				continue
			}
			value := map[string]any{"a": []any{"b"}}
			if edited, err := d.Get("/s").Replace(value); err == nil {
				if again, err := Read(path, edited); err != nil || !canon.Equal(again[i].Get("/s").Value, value) {
					t.Fatalf("%q: %v", edited, err)
				}
			}
		}
	})
}

func TestPastedJSONIsNotCalledYAML(t *testing.T) {
	for text, want := range map[string]string{
		"// tools\n{\"a\": 1}":       "remove the comment",
		"/* tools */ {\"a\":1}":      "remove the comment",
		"```json\n{\"a\": 1}\n```\n": "remove the Markdown fence",
		"\n```\n[1]\n```\n":          "remove the Markdown fence",
	} {
		for _, file := range []string{"", "a.json"} {
			_, err := Read(file, []byte(text))
			if err == nil || strings.Contains(err.Error(), "YAML") || !strings.Contains(err.Error(), want) {
				t.Errorf("%q in %q: %v", text, file, err)
			}
		}
	}
}
