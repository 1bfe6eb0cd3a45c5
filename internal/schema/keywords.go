package schema

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Role says what a keyword's value is.
type Role int

// The roles of keywords.
const (
	Annotation  Role = iota // read by people and models, not by validators
	Constraint              // a plain value that bears on validation
	Subschema               // one schema, or for items a list of them
	Branches                // a list of schemas
	Members                 // schemas by name
	Definitions             // schemas by name that apply only through references
)

// A keyword has its role in a range of drafts, and is an annotation in the others.
type keyword struct {
	role         Role
	since, until draft
}

var keywords = keywordTable()

func keywordTable() map[string]keyword {
	table := map[string]keyword{}
	add := func(role Role, since, until draft, names string) {
		for name := range strings.FieldsSeq(names) {
			table[name] = keyword{role: role, since: since, until: until}
		}
	}
	add(Constraint, draft4, draft2020, "$schema $ref type enum format")
	add(Constraint, draft4, draft2020, "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf")
	add(Constraint, draft4, draft2020, "minLength maxLength pattern")
	add(Constraint, draft4, draft2020, "minItems maxItems uniqueItems")
	add(Constraint, draft4, draft2020, "minProperties maxProperties required")
	add(Constraint, draft4, draft4, "id")
	add(Constraint, draft6, draft2020, "$id const")
	add(Constraint, draft2019, draft2020, "$anchor dependentRequired minContains maxContains")
	add(Constraint, draft2019, draft2019, "$recursiveRef $recursiveAnchor")
	add(Constraint, draft2020, draft2020, "$dynamicRef $dynamicAnchor")
	add(Subschema, draft4, draft2020, "not items additionalProperties")
	add(Subschema, draft4, draft2019, "additionalItems")
	add(Subschema, draft6, draft2020, "contains propertyNames")
	add(Subschema, draft7, draft2020, "if then else")
	add(Subschema, draft2019, draft2020, "unevaluatedItems unevaluatedProperties")
	add(Branches, draft4, draft2020, "allOf anyOf oneOf")
	add(Branches, draft2020, draft2020, "prefixItems")
	add(Members, draft4, draft2020, "properties patternProperties")
	add(Members, draft4, draft7, "dependencies")
	add(Members, draft2019, draft2020, "dependentSchemas")
	add(Definitions, draft4, draft2020, "$defs definitions")
	return table
}

// Role returns what a keyword is in the document's dialect. An unknown dialect
// is taken to have the keywords of all the others.
func (d *Document) Role(name string) Role {
	k := keywords[name]
	inDialect := k.since <= d.draft && d.draft <= k.until
	if inDialect || d.draft == unknownDraft {
		return k.role
	}
	return Annotation
}

// Subschemas yields what stands directly under a keyword, by its pointer from
// the schema that has the keyword.
func (d *Document) Subschemas(name string, value any) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		role := d.Role(name)
		if role == Annotation || role == Constraint {
			return
		}
		at := pointer.Join("", name)
		items, isArray := value.([]any)
		members, isObject := value.(map[string]any)
		switch {
		case isArray && (role == Branches || role == Subschema):
			for i, item := range items {
				if !yield(pointer.Index(at, i), item) {
					return
				}
			}
		case isObject && (role == Members || role == Definitions):
			for _, key := range sortedKeys(members) {
				if !yield(pointer.Join(at, key), members[key]) {
					return
				}
			}
		case role == Subschema:
			yield(at, value)
		}
	}
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}
