package check

import (
	"fmt"
	"strings"
	"testing"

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
