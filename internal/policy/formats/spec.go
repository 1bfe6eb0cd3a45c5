package formats

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A tool spec has a template and no schema, so members of one's own may stand
// at its top. Those that look like a misspelt restriction may not.
var specShape = d.All(
	d.Object(d.Fields{
		"id":           d.Text(1, 128),
		"name?":        d.Text(0, d.NoMost),
		"description?": d.Text(0, d.NoMost),
		"inputs":       anyObject,
		"outputs?":     anyObject,
		"safety?":      d.Object(d.Fields{"rate_limit?": d.Is("a number of calls a minute, 0 or more", isRate), "pii_allowed?": d.Bool}),
		"permissions?": d.Object(d.Fields{"allowed_roles?": d.List(0, d.NoMost, d.Text(1, d.NoMost))}),
		"*":            d.Anything,
	}),
	func(v any, at string, report func(at, problem string)) {
		members, _ := v.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			for _, meant := range []string{"outputs", "safety", "permissions", "permissions.allowed_roles", "safety.rate_limit", "safety.pii_allowed"} {
				if name != meant && d.Resembles(name, meant[strings.IndexByte(meant, '.')+1:]) {
					report(pointer.Join(at, name), "is not known; did you mean "+meant+"?")
				}
			}
		}
	},
)

func isRate(v any) bool {
	number, _ := v.(json.Number)
	n, err := number.Float64()
	return err == nil && n >= 0
}

// specTool returns the MCP tool that a spec describes.
func specTool(spec d.Doc) map[string]any {
	tool := map[string]any{}
	for from, to := range map[string]string{"id": "name", "name": "title", "description": "description", "inputs": "inputSchema", "outputs": "outputSchema"} {
		if v, ok := spec.Members()[from]; ok {
			tool[to] = v
		}
	}
	return tool
}
