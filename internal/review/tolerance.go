package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/manifest"
)

// tolerableClasses are those whose changes leave a tool's signed form true enough to serve.
var tolerableClasses = []finding.Class{finding.Compatible, finding.Added, finding.Text}

// A Tolerance has the classes of change under which guard goes on offering the signed form of a tool.
type Tolerance []finding.Class

// NewTolerance reads classes, each entry a list with commas. The word none stands for no class.
func NewTolerance(lists []string) (Tolerance, error) {
	var classes Tolerance
	for _, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			class := finding.Class(strings.TrimSpace(name))
			if slices.Contains(tolerableClasses, class) {
				classes = append(classes, class)
			} else if class != "none" {
				return nil, fmt.Errorf("%q cannot be tolerated; use some of compatible, added and text, or none", name)
			}
		}
	}
	return classes, nil
}

// Tolerates reports whether a signed tool may stay in service despite a change. The tool is nil if it is not signed.
func (t Tolerance) Tolerates(change finding.Finding, signed manifest.Definition) bool {
	switch {
	case change.Kind != finding.Tool, signed == nil, !slices.Contains(t, change.Rule.Class()):
		return false
	case change.Rule == finding.DefaultChanged:
		// A call that leaves the value out would do what nobody has signed.
		return false
	case change.Rule == finding.OutputAdded:
		// Results that have the new property would not fit the signed schema.
		return !rejectsProperty(signed, change.Path)
	}
	return true
}

// rejectsProperty reports whether a tool's outputSchema may reject a property that is new at a pointer.
func rejectsProperty(tool manifest.Definition, at string) bool {
	output := tool["outputSchema"]
	if output == nil {
		return false
	}
	// The pointer ends in /properties/NAME.
	parent, found := pointer.Get(map[string]any(tool), pointer.Parent(pointer.Parent(at)))
	if !found {
		return anywhere(output, isClosed)
	}
	// These let one part of a schema close another.
	closesOthers := func(schema map[string]any) bool {
		return schema["unevaluatedProperties"] != nil || schema["allOf"] != nil && anywhere(schema, isClosed)
	}
	members, _ := parent.(map[string]any)
	return isClosed(members) || anywhere(output, closesOthers)
}

func isClosed(schema map[string]any) bool {
	for _, keyword := range []string{"additionalProperties", "unevaluatedProperties", "propertyNames", "maxProperties"} {
		constraints, isSchema := schema[keyword].(map[string]any)
		allowsAll := schema[keyword] == nil || isSchema && len(constraints) == 0 || !isSchema && schema[keyword] == true
		if !allowsAll {
			return true
		}
	}
	return false
}

// anywhere reports whether a test holds for some object in a JSON value.
func anywhere(value any, test func(map[string]any) bool) bool {
	holds := func(part any) bool { return anywhere(part, test) }
	switch value := value.(type) {
	case map[string]any:
		return test(value) || slices.ContainsFunc(slices.Collect(maps.Values(value)), holds)
	case []any:
		return slices.ContainsFunc(value, holds)
	}
	return false
}

// Withholds reports whether guard keeps a definition from the agent because of a change.
// The signed tool is nil for any other kind of definition, and for a tool that is new.
func Withholds(change finding.Finding, signed manifest.Definition, waives func(finding.Finding) bool, t Tolerance) bool {
	return change.Rule.Class() != finding.Cosmetic && !waives(change) && !t.Tolerates(change, signed)
}

// countWithheld returns how many of a server's tools guard would withhold for these changes.
func (r Reviewer) countWithheld(before Opened, live *manifest.Surface, changes []finding.Finding) int {
	signed := byName(expectedFor(before.Manifest, before.Surface, live).Tools)
	withheld := map[string]bool{}
	offered := byName(live.Tools)
	for name, tools := range offered {
		if len(tools) > 1 || signed[name] == nil {
			withheld[name] = true
		}
	}
	for _, change := range changes {
		isOnSignedTool := change.Kind == finding.Tool && offered[change.Name] != nil && signed[change.Name] != nil
		isChange := change.File == "" // The others are about a policy.
		if isOnSignedTool && isChange && Withholds(change, signed[change.Name][0], r.Gate.Waives, *r.Tolerance) {
			withheld[change.Name] = true
		}
	}
	return len(withheld)
}
