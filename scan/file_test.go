package scan

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/manifest"
)

// sections sums a surface up: the size of each section, or - if it was not captured.
func sections(s *manifest.Surface) string {
	text := "-"
	if s.Instructions != nil {
		text = fmt.Sprint(len(*s.Instructions))
	}
	for _, list := range [][]manifest.Definition{s.Tools, s.Prompts, s.Templates, s.Resources} {
		if list == nil {
			text += "-"
		} else {
			text += fmt.Sprint(len(list))
		}
	}
	return text
}

func TestFile(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                           "-0---",
		`[{"name":"a"}]`:               "-1---",
		`{"tools":[],"nextCursor":""}`: "-0---",
		`{"id":1,"result":{"tools":[{"name":"a"}],"nextCursor":null}}`:                   "-1---",
		`{"tools":[],"instructions":"Hi","prompts":[],"resources":[{}]}`:                 "200--",
		`{"tools":[{"name":"a"}],"serverInfo":{}}`:                                       "0100-",
		`{"prompts":[{"name":"a"}],"serverInfo":{}}`:                                     "0010-",
		`{"serverInfo":{},"capabilities":{"tools":{}}}`:                                  "no tools found",
		`{"id":"x","tools":[{"name":"a","description":"","inputs":1,"inputSchema":{}}]}`: "-1---",
		`[{"name":"a"},{"id":"b","inputSchema":{}}]`:                                     "/tools/1 has no name",
		`{"hello":1}`:                              "no tools found",
		`"tools"`:                                  "no tools found",
		`{"tools":{}}`:                             "/tools is not an array",
		`[{"name":"a"},{"description":"x"}]`:       "/tools/1 has no name",
		`[{"name":"a","description":1}]`:           "description is not a string",
		`{"tools":[],"instructions":[]}`:           "/instructions is not a string",
		`{"result":{"tools":[],"nextCursor":"2"}}`: "one page of many",
		`{"id":1,"error":{"code":1}}`:              "error reply",
		`{"tools":[],"surface_hash":""}`:           "package verify",
	} {
		s, err := File([]byte(text), Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = sections(s)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte(`{"result":{"tools":[{"name":"a","input_schema":{}}],"serverInfo":{"version":1}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := File(data, Options{Resources: true})
		if err != nil {
			return
		}
		m, err := manifest.Build(s, manifest.Release{ScannedAt: time.Unix(1, 0)})
		if err != nil || m.Check() != nil {
			t.Fatalf("no sound manifest: %v", err)
		}
	})
}
