package diff

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

// missing is the type of absent.
type missing struct{}

// absent stands for a member that is not there. That differs from nil, which stands for null.
var absent any = missing{}

// get returns a member of an object, or absent.
func get(object map[string]any, key string) any {
	if value, ok := object[key]; ok {
		return value
	}
	return absent
}

// same reports whether two values are equal, or both absent.
func same(a, b any) bool {
	return (a == absent && b == absent) || canon.Equal(a, b)
}

// isUnset reports whether a value is absent or null.
func isUnset(v any) bool {
	return v == absent || v == nil
}

func isObject(v any) bool {
	_, ok := v.(map[string]any)
	return ok
}

func isList(v any) bool {
	_, ok := v.([]any)
	return ok
}

// asObject returns nil for a value that is not an object.
func asObject(v any) map[string]any {
	object, _ := v.(map[string]any)
	return object
}

// asList returns nil for a value that is not a list.
func asList(v any) []any {
	list, _ := v.([]any)
	return list
}

// rawJSON encodes a value for a finding. It returns nil for absent.
func rawJSON(v any) json.RawMessage {
	if v == absent {
		return nil
	}
	text, _ := json.Marshal(canon.Normalize(v)) // A surface holds only values that encode.
	return text
}

func scrollEncoding(v any) []byte {
	text, _ := canon.Scroll(v) // A surface holds only values that encode.
	return text
}

// fingerprint returns a map key that equal values share.
func fingerprint(v any) string {
	return string(scrollEncoding(canon.Normalize(v)))
}

// sortedKeys returns the keys of all the maps in order, each once.
func sortedKeys[V any](objects ...map[string]V) []string {
	var keys []string
	for _, object := range objects {
		keys = slices.AppendSeq(keys, maps.Keys(object))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// changedKeys returns the keys on which two objects differ, in order.
func changedKeys(before, after map[string]any) []string {
	return slices.DeleteFunc(sortedKeys(before, after), func(key string) bool {
		return same(get(before, key), get(after, key))
	})
}

// without returns the items of a that b lacks.
func without(a, b []any) []any {
	inB := make(map[string]bool, len(b))
	for _, item := range b {
		inB[fingerprint(item)] = true
	}
	var rest []any
	for _, item := range a {
		if !inB[fingerprint(item)] {
			rest = append(rest, item)
		}
	}
	return rest
}

// sameSet reports whether two lists have the same items, whatever their order and repeats.
func sameSet(a, b []any) bool {
	return len(without(a, b)) == 0 && len(without(b, a)) == 0
}

// nonNil makes an empty list encode as [] and not as null.
func nonNil(list []any) []any {
	if list == nil {
		return []any{}
	}
	return list
}
