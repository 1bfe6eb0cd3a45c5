package proxy

import (
	"strings"
	"testing"
)

func TestLongResultIsCheckedToItsEnd(t *testing.T) {
	const tool = `{"name":"find","inputSchema":{},"outputSchema":{"type":"array","items":{"required":["id"]}}}`
	const passed = `{"id":1},{"id":1.50}]`
	cases := map[string]struct{ last, want string }{
		"an item that fits":     {last: `{"id":1.50}`, want: passed},
		"an item that does not": {last: `{}`, want: "#/items/required"},
		"a repeated key":        {last: `{"id":1,"id":2}`, want: "malformed"},
		"a number out of range": {last: `{"id":1e999}`, want: "two ways"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			items := strings.Repeat(`{"id":1},`, sliceSize/3) + c.last
			b := setup{
				script: "tools/list\n result {\"tools\":[" + tool + "]}\n" +
					"tools/call\n result {\"content\":[],\"structuredContent\":[" + items + "]}",
				signed: `{"tools":[` + tool + `]}`,
			}.connect(t)
			answer := b.ask(callFind)
			wantText(t, answer, c.want)
			if c.want == passed {
				wantText(t, answer, `"structuredContent":{"result":[`+items+`]}`)
			}
		})
	}
}
