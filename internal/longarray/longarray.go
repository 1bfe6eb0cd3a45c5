// Package longarray parses JSON, and leaves most of each long array as text.
// Small objects take some twenty times the memory of their text, so a large
// result is better parsed a slice at a time.
package longarray

import (
	"bytes"
	"iter"
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

// An Array stands in a parsed value in place of a []any. It is always the
// member of an object, and no other array stands around it.
type Array struct {
	// Head is the first items, of which there is at least one.
	Head []any
	// Len counts all the items.
	Len int

	text []byte
	// tail is the items after the head, in slices without brackets.
	tail [][]byte
	// depth counts the array and the objects around it.
	depth int
}

// MarshalJSON returns the array as it came.
func (a *Array) MarshalJSON() ([]byte, error) {
	return a.text, nil
}

// Tail yields the items after the head, a slice at a time.
func (a *Array) Tail() iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		for _, text := range a.tail {
			items, _ := a.parseSlice(text) // Parse has read it once already.
			if !yield(items) {
				return
			}
		}
	}
}

// Items returns the whole array.
func (a *Array) Items() []any {
	items := append(make([]any, 0, a.Len), a.Head...)
	for slice := range a.Tail() {
		items = append(items, slice...)
	}
	return items
}

// parseSlice nests the items as deep as they stood, so that the limit on nesting holds.
func (a *Array) parseSlice(text []byte) ([]any, error) {
	opening := bytes.Repeat([]byte("["), a.depth)
	closing := bytes.Repeat([]byte("]"), a.depth)
	value, err := canon.Parse(slices.Concat(opening, text, closing))
	if err != nil {
		return nil, err
	}
	for range a.depth - 1 {
		value = value.([]any)[0]
	}
	return value.([]any), nil
}

// Replace returns the value with other items in place of each [Array]. The path
// is the keys that lead to the array. The value itself is not changed.
func Replace(value any, itemsFor func(path []string, array *Array) []any) any {
	replaced, _ := replace(value, nil, itemsFor)
	return replaced
}

func replace(value any, path []string, itemsFor func([]string, *Array) []any) (replaced any, changed bool) {
	if array, ok := value.(*Array); ok {
		return itemsFor(slices.Clone(path), array), true
	}
	members, _ := value.(map[string]any)
	var clone map[string]any
	for key, member := range members {
		member, changed := replace(member, append(path, key), itemsFor)
		if !changed {
			continue
		}
		if clone == nil {
			clone = maps.Clone(members)
		}
		clone[key] = member
	}
	if clone == nil {
		return value, false
	}
	return clone, true
}
