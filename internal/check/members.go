package check

import (
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// toolShape is what the MCP specification asks of a tool's members.
var toolShape = object(
	optional("_meta", object()),
	optional("annotations", object(
		optional("destructiveHint", d.Bool),
		optional("idempotentHint", d.Bool),
		optional("openWorldHint", d.Bool),
		optional("readOnlyHint", d.Bool),
		optional("title", d.Text(0, d.NoMost)),
	)),
	optional("execution", object(
		optional("taskSupport", d.Word("forbidden", "optional", "required")),
	)),
	optional("icons", d.List(0, d.NoMost, object(
		required("src", d.Matching(`^(?i:https?|data):`)),
	))),
	required("inputSchema", object(
		required("type", d.Word("object")),
	)),
	optional("outputSchema", object()),
	optional("title", d.Text(0, d.NoMost)),
)

// invalidMembers reports the members of a tool that are missing or of the wrong type.
func invalidMembers(s subject) (findings []finding.Finding) {
	toolShape(s.value(), "", func(at, problem string) {
		name := strings.Join(pointer.Keys(at), ".")
		findings = append(findings, s.finding(finding.ToolInvalid, at, name+" "+problem))
	})
	return findings
}

// A member is what the specification says of one member of an object.
type member struct {
	name     string
	shape    d.Shape
	required bool
}

func required(name string, shape d.Shape) member {
	return member{name: name, shape: shape, required: true}
}

// optional also admits null. Serializers write that for what is not set, and clients accept it.
func optional(name string, shape d.Shape) member {
	return member{name: name, shape: d.OrNull(shape)}
}

// object is the shape of an object that has these members, and any others. Unlike
// [d.Object] it never looks at the others, which makes it several times quicker.
func object(members ...member) d.Shape {
	return func(v any, at string, report func(at, problem string)) {
		values, ok := v.(map[string]any)
		if !ok {
			report(at, "must be an object")
			return
		}
		for _, m := range members {
			value, present := values[m.name]
			if present {
				m.shape(value, pointer.Join(at, m.name), report)
			} else if m.required {
				report(pointer.Join(at, m.name), "is missing")
			}
		}
	}
}
