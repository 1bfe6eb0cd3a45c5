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
		return ok && equalNumbers(a, b)
	case nil, bool, string:
		return a == b
	}
	return false
}

// Normalize returns v with its numbers spelled as JCS spells them, except that
// integer literals stay exact. It shares the unchanged parts with v.
func Normalize(v any) any {
	if normal, changed := normalize(v); changed {
		return normal
	}
	return v
}

// normalize returns a normal copy of v, or false if v is normal as it stands.
func normalize(v any) (normal any, changed bool) {
	switch v := v.(type) {
	case json.Number:
		number, err := normalNumber(v)
		if err == nil && number != v {
			return number, true
		}
	case []any:
		if items := normalizeArray(v); items != nil {
			return items, true
		}
	case map[string]any:
		if members := normalizeObject(v); members != nil {
			return members, true
		}
	}
	return nil, false
}

// normalizeArray returns nil if no item changes.
func normalizeArray(items []any) []any {
	var clone []any
	for i, item := range items {
		normal, changed := normalize(item)
		if !changed {
			continue
		}
		if clone == nil {
			clone = slices.Clone(items)
		}
		clone[i] = normal
	}
	return clone
}

// normalizeObject returns nil if no member changes.
func normalizeObject(members map[string]any) map[string]any {
	var clone map[string]any
	for key, value := range members {
		normal, changed := normalize(value)
		if !changed {
			continue
		}
		if clone == nil {
			clone = maps.Clone(members)
		}
		clone[key] = normal
	}
	return clone
}
