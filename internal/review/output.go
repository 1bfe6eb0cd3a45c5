package review

import (
	"maps"
	"slices"
	"sync"

	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/manifest"
)

// A signedOutput says where a tool's outputSchema is closed to new properties.
type signedOutput struct {
	tool manifest.Definition
	// Each of these reads the whole schema, and a server can add thousands of properties, so it runs only once.
	hasClosedPart, closesFromOutside func() bool
}

func outputOf(tool manifest.Definition) signedOutput {
	return signedOutput{
		tool:              tool,
		hasClosedPart:     sync.OnceValue(func() bool { return anywhere(tool["outputSchema"], isClosed) }),
		closesFromOutside: sync.OnceValue(func() bool { return anywhere(tool["outputSchema"], closesOthers) }),
	}
}

// mayReject reports whether the schema may reject a property that is new at a pointer.
func (o signedOutput) mayReject(at string) bool {
	if o.tool["outputSchema"] == nil {
		return false
	}
	// The pointer ends in /properties/NAME.
	parent, found := pointer.Get(map[string]any(o.tool), pointer.Parent(pointer.Parent(at)))
	if !found {
		return o.hasClosedPart()
	}
	members, _ := parent.(map[string]any)
	return isClosed(members) || o.closesFromOutside()
}

// closesOthers reports whether one part of a schema can close another.
func closesOthers(schema map[string]any) bool {
	return schema["unevaluatedProperties"] != nil || schema["allOf"] != nil && anywhere(schema, isClosed)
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
