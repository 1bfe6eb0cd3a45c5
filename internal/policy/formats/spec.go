package formats

import (
	"maps"
	"slices"
	"strings"

	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// Spec is the format of a YAML tool spec.
var Spec = &Format{
	Name:     "tool spec",
	likeness: specLikeness,
	shape:    d.All(specShape, noMisspeltRestriction),
	read:     readSpec,
	tool:     specTool,
}

// specLikeness claims any document with an id, so that a spec with misspelt members is
// reported as invalid and not skipped.
func specLikeness(doc d.Doc) int {
	telling := countMembers(doc, "inputs", "outputs", "safety", "permissions")
	switch {
	case telling > 0 && telling+countMembers(doc, "id", "description") >= 2:
		return probable + telling
	case !doc.Quoted && countMembers(doc, "id") == 1:
		return possible
	}
	return unlike
}

// specShape allows members of one's own at the top, because the format is
// published as a template and has no schema.
var specShape = d.Object(d.Fields{
	"id":           d.Text(1, 128),
	"name?":        d.Text(0, d.NoMost),
	"description?": d.Text(0, d.NoMost),
	"inputs":       anyObject,
	"outputs?":     anyObject,
	"safety?": d.Object(d.Fields{
		"rate_limit?":  d.Is("a number of calls a minute, 0 or more", isRate),
		"pii_allowed?": d.Bool,
	}),
	"permissions?": d.Object(d.Fields{"allowed_roles?": d.List(0, d.NoMost, d.Text(1, d.NoMost))}),
	"*":            d.Anything,
})

func isRate(v any) bool {
	n, ok := number(v)
	return ok && n >= 0
}

// restrictions are the members of a spec whose loss would admit more.
var restrictions = []string{
	"outputs", "safety", "permissions", "permissions.allowed_roles", "safety.rate_limit", "safety.pii_allowed",
}

// noMisspeltRestriction refuses a member at the top that looks like a misspelt
// or misplaced restriction, which would otherwise pass as one's own.
func noMisspeltRestriction(v any, at string, report func(at, problem string)) {
	members, _ := v.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		for _, meant := range restrictions {
			lastStep := meant[strings.LastIndex(meant, ".")+1:]
			if name != meant && d.Resembles(name, lastStep) {
				report(pointer.Join(at, name), "is not known; did you mean "+meant+"?")
			}
		}
	}
}

func readSpec(doc d.Doc) Terms {
	return Terms{
		ID:             field[string](doc, "/id"),
		Input:          field[any](doc, "/inputs"),
		Output:         field[any](doc, "/outputs"),
		Results:        field[any](doc, "/outputs"),
		Roles:          listField(doc, "/permissions/allowed_roles"),
		PersonalData:   field[bool](doc, "/safety/pii_allowed"),
		CallsPerMinute: numberField(doc, "/safety/rate_limit"),
	}
}

// toolMembers maps the members of a spec to those of an MCP tool.
var toolMembers = map[string]string{
	"id":          "name",
	"name":        "title",
	"description": "description",
	"inputs":      "inputSchema",
	"outputs":     "outputSchema",
}

// specTool returns the MCP tool that a spec describes.
func specTool(spec d.Doc) map[string]any {
	tool := map[string]any{}
	for from, to := range toolMembers {
		if value, ok := spec.Members()[from]; ok {
			tool[to] = value
		}
	}
	return tool
}
