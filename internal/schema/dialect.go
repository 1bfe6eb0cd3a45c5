package schema

import "strings"

// A draft is a dialect of JSON Schema. Later ones are greater.
type draft int

const (
	unknownDraft draft = iota
	draft4
	draft6
	draft7
	draft2019
	draft2020
)

// draftsByPath has the paths of the meta-schemas at json-schema.org.
var draftsByPath = map[string]draft{
	"draft-04/schema":      draft4,
	"draft-06/schema":      draft6,
	"draft-07/schema":      draft7,
	"draft/2019-09/schema": draft2019,
	"draft/2020-12/schema": draft2020,
	"schema":               draft2020,
}

// draftOf returns the dialect that a schema names. MCP makes 2020-12 the default.
func draftOf(schema any) draft {
	members, _ := schema.(map[string]any)
	stated, ok := members["$schema"]
	if !ok {
		return draft2020
	}
	uri, _ := stated.(string)
	scheme, path, _ := strings.Cut(strings.TrimSuffix(uri, "#"), "://json-schema.org/")
	if scheme != "http" && scheme != "https" {
		return unknownDraft
	}
	return draftsByPath[path]
}

// refHidesSiblings reports whether a reference replaces the whole schema that
// it stands in, as it does up to draft-07.
func (d *Document) refHidesSiblings(members map[string]any) bool {
	return d.draft <= draft7 && members["$ref"] != nil
}

// ReadsAlike reports whether the schema would mean the same in the other
// document's dialect, and both dialects are known.
func (d *Document) ReadsAlike(other *Document) bool {
	if d.draft == unknownDraft || other.draft == unknownDraft {
		return false
	}
	return d.draft == other.draft || d.schemaReadsAlike(other, d.Root)
}

func (d *Document) schemaReadsAlike(other *Document, schema any) bool {
	members, _ := schema.(map[string]any)
	for name, value := range members {
		if !d.keywordReadsAlike(other, members, name) {
			return false
		}
		for _, sub := range d.Subschemas(name, value) {
			if !d.schemaReadsAlike(other, sub) {
				return false
			}
		}
	}
	return true
}

func (d *Document) keywordReadsAlike(other *Document, members map[string]any, name string) bool {
	role := d.Role(name)
	if role != other.Role(name) {
		return false
	}
	// In 2020-12, a list under items is spelled prefixItems.
	if name == "items" && hasType[[]any](members[name]) && max(d.draft, other.draft) == draft2020 {
		return false
	}
	// In draft-04, exclusiveMinimum and exclusiveMaximum are booleans.
	if strings.HasPrefix(name, "exclusiveM") && (d.draft == draft4) != (other.draft == draft4) {
		return false
	}
	if role == Annotation || role == Definitions || name == "$ref" || name == "$schema" {
		return true // It makes no difference whether a reference hides these.
	}
	return d.refHidesSiblings(members) == other.refHidesSiblings(members)
}
