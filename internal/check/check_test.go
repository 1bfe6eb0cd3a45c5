package check

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/schema"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
)

func TestTools(t *testing.T) {
	input := func(text string) string { return `{'name':'a','inputSchema':{'type':'object'` + text + `}}` }
	property := func(text string) string { return input(`,'properties':{'p':{` + text + `}}`) }
	with := func(text string) string { return `{'name':'a','inputSchema':{'type':'object'},` + text + `}` }
	for tools, want := range map[string]string{
		property(`'pattern':'^(?!a)\\u0041','x-mcp-header':'P','type':'string'`): "",
		with(`'annotations':null,'title':null`):                                  "",
		`{'name':'a'}`:                                                           "tool-invalid /inputSchema",
		`{'name':'a','inputSchema':{'type':'string'}}`:                           "tool-invalid /inputSchema/type",
		`{'name':'a b','inputSchema':{'type':'object'}}`:                         "tool-unportable /name",
		input(``) + "," + input(``):                                              "name-shared /name",
		input(`,'required':['p','p']`):                                           "tool-invalid /inputSchema/required",
		input(`,'$defs':{'unused':{'minimum':'1'}}`):                             "tool-invalid /inputSchema/$defs/unused/minimum",
		input(`,'$schema':'https://example.com/mine'`):                           "tool-unportable /inputSchema/$schema",
		property(`'$ref':'#/$defs/none'`):                                        "tool-invalid /inputSchema/properties/p/$ref",
		property(`'$ref':'file:///schema.json'`):                                 "tool-invalid /inputSchema/properties/p/$ref",
		property(`'x-mcp-header':'a b','type':'string'`):                         "tool-invalid /inputSchema/properties/p/x-mcp-header",
		property(`'items':{'x-mcp-header':'P','type':'string'}`):                 "tool-invalid /inputSchema/properties/p/items/x-mcp-header",
		property(`'title':'\u202e'`):                                             "text-hidden /inputSchema/properties/p/title",
		with(`'annotations':{'readOnlyHint':'yes'}`):                             "tool-invalid /annotations/readOnlyHint",
		with(`'icons':[{'src':'javascript:x'}]`):                                 "tool-invalid /icons/0/src",
		with(`'outputSchema':{'type':'array'}`):                                  "tool-unportable /outputSchema/type",
	} {
		s, err := manifest.NewSurface(map[string]any{"tools": fixture.JSON(t, "["+strings.ReplaceAll(tools, "'", `"`)+"]")})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, f := range Surface(s) {
			got += fmt.Sprint(f.Rule, " ", f.Path)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", tools, got, want)
		}
	}
}

func TestEveryHiddenStringGivesAFindingThatHoldsIt(t *testing.T) {
	text := strings.Repeat("long ", 500) + "\u202e"
	s := &manifest.Surface{
		Instructions: &text,
		Tools:        []manifest.Definition{{"name": "a", "description": text, "title": text, text: text}},
		Prompts:      []manifest.Definition{{"name": "p", "arguments": []any{text, text}}},
		Templates:    []manifest.Definition{{"name": "t", "description": text}},
		Resources:    []manifest.Definition{{"uri": "note:1", "description": text}},
	}
	found := Text(s)
	var names []string
	for _, f := range found {
		var after string
		if err := json.Unmarshal(f.After, &after); err != nil || after != text {
			t.Errorf("%s %s does not hold the text: %v", f.Kind, f.Name, err)
		}
		names = append(names, f.Name)
	}
	if want := []string{"", "a", "a", "a", "a", "p", "p", "t", "note:1"}; !slices.Equal(names, want) {
		t.Errorf("got findings on %q, want %q", names, want)
	}
	isOther := func(f finding.Finding) bool { return f.Rule != finding.TextHidden }
	all := Surface(s)
	if !slices.ContainsFunc(all, isOther) {
		t.Error("the tool without a schema passed")
	}
	if !reflect.DeepEqual(slices.DeleteFunc(all, isOther), found) {
		t.Error("Text and Surface disagree")
	}
}

func TestFindingsKeepTheOrderOfTheTools(t *testing.T) {
	s := &manifest.Surface{}
	for i := range 200 {
		s.Tools = append(s.Tools, manifest.Definition{"name": fmt.Sprint(i)})
	}
	findings := Surface(s)
	if len(findings) != len(s.Tools) {
		t.Fatalf("%d findings on %d tools", len(findings), len(s.Tools))
	}
	for i, f := range findings {
		if f.Name != fmt.Sprint(i) {
			t.Fatalf("finding %d is on tool %s", i, f.Name)
		}
	}
}

// BenchmarkSurface checks 10,000 tools. Vetting their schemas is measured apart,
// because that is the work of package schema.
func BenchmarkSurface(b *testing.B) {
	s, err := manifest.NewSurface(map[string]any{"tools": fixture.JSON(b, fixture.Tools(10_000, false))})
	if err != nil {
		b.Fatal(err)
	}
	perTool := func(work func()) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(s.Tools)), "µs/tool")
		}
	}
	b.Run("all", perTool(func() { Surface(s) }))
	b.Run("text", perTool(func() { Text(s) }))
	b.Run("vet", perTool(func() {
		for _, tool := range s.Tools {
			for _, member := range []string{"inputSchema", "outputSchema"} {
				if tool[member] != nil {
					_ = schema.NewDocument(tool[member]).Vet()
				}
			}
		}
	}))
}
