package report

import (
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A schemaPlace is what a finding's path says about where in a schema it is.
type schemaPlace struct {
	// parameter names the nearest property, such as "fields[].ref". It is empty if there is none.
	parameter string
	// isSchema is set if the path ends at a schema, and not at one of its keywords.
	isSchema bool
	// isProperty and isDefinition are set if that schema is a property, or one of the root's $defs.
	isProperty, isDefinition bool
}

// placeOf reads the path of a finding on a tool. Outside the tool's schemas it returns the zero place.
func placeOf(path string) schemaPlace {
	keys := pointer.Keys(path)
	if len(keys) == 0 || keys[0] != "inputSchema" && keys[0] != "outputSchema" {
		return schemaPlace{}
	}
	place := schemaPlace{isSchema: true}
	for rest := keys[1:]; len(rest) > 0; {
		next := schemaPlace{parameter: place.parameter, isSchema: true}
		steps := 2
		switch keyword := rest[0]; {
		case keyword == "items":
			next.parameter = phrase("", place.parameter, "[]")
			steps = 1
		case len(rest) == 1:
			return schemaPlace{parameter: place.parameter}
		case keyword == "properties":
			next.parameter = phrase("", place.parameter, ".") + rest[1]
			next.isProperty = true
		case keyword == "$defs", keyword == "definitions":
			next.parameter = rest[1]
			next.isDefinition = len(keys) == 3
		case keyword != "allOf" && keyword != "anyOf" && keyword != "oneOf":
			return schemaPlace{parameter: place.parameter}
		}
		place = next
		rest = rest[steps:]
	}
	return place
}

// lastKey returns the last step of a path that has one.
func lastKey(path string) string {
	keys := pointer.Keys(path)
	return keys[len(keys)-1]
}
