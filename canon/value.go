package canon

import (
	"encoding/json"
	"maps"
	"slices"
)

// Equal reports whether a and b are the same JSON value. 100 equals 1.0e2, and
// integers too large for a double are told apart.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && sameNumber(a, b)
	case nil, bool, string:
		return a == b
	}
	return false
}

// Normalize returns v with its numbers spelled as JCS spells them, except that
// integer literals stay exact. It shares the unchanged parts with v.
func Normalize(v any) any {
	v, _ = normalize(v)
	return v
}

func normalize(v any) (_ any, changed bool) {
	switch original := v.(type) {
	case json.Number:
		if text, err := normalNumber(original); err == nil && text != string(original) {
			return json.Number(text), true
		}
	case []any:
		for i, item := range original {
			if item, differs := normalize(item); differs {
				if !changed {
					v, changed = slices.Clone(original), true
				}
				v.([]any)[i] = item
			}
		}
	case map[string]any:
		for key, member := range original {
			if member, differs := normalize(member); differs {
				if !changed {
					v, changed = maps.Clone(original), true
				}
				v.(map[string]any)[key] = member
			}
		}
	}
	return v, changed
}
