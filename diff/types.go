package diff

import (
	"slices"
	"strings"
)

// typeList reads the value of a type keyword, which is one name or a list of them.
func typeList(value any) []any {
	if isList(value) {
		return asList(value)
	}
	return []any{value}
}

// disjointTypes reports whether both schemas state types, and no value has a type of each.
func disjointTypes(a, b view) bool {
	if !a.has("type") || !b.has("type") {
		return false
	}
	aTypes := allowedTypes(a)
	onlyInA := without(aTypes, allowedTypes(b))
	return len(onlyInA) == len(aTypes)
}

// allowedTypes returns a schema's types, with integer added where number implies it.
func allowedTypes(v view) []any {
	types := typeList(v.get("type"))
	if slices.Contains(types, any("number")) {
		return append(slices.Clone(types), "integer")
	}
	return types
}

// typeNames names the types that a schema or its branches state, such as
// "string or null". It returns "" if any of them states none.
func typeNames(v view) string {
	parts := v.branches(unionKey(v))
	if v.has("type") || len(parts) == 0 {
		parts = []view{v}
	}
	var names []string
	for _, part := range parts {
		for _, item := range typeList(part.resolved().get("type")) {
			name, ok := item.(string)
			if !ok {
				return ""
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return strings.Join(names, " or ")
}
