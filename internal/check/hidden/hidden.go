// Package hidden finds text that a model reads and a person would not see.
package hidden

import (
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Spot is a string that hides something.
type Spot struct {
	Path string // A JSON Pointer to the string, or to the member whose key it is.
	Text string // The whole string.
	Why  string
}

// In returns a spot for each string and key of a value that hides something,
// in the order of the keys. Nearly every value has none, so nothing is sorted
// and no path is built until one is found.
func In(v any) []Spot {
	switch v := v.(type) {
	case string:
		return inText(v)
	case []any:
		return inArray(v)
	case map[string]any:
		return inObject(v)
	}
	return nil
}

func inText(text string) []Spot {
	reason := why(text)
	if reason == "" {
		return nil
	}
	return []Spot{{Text: text, Why: reason}}
}

func inArray(items []any) (spots []Spot) {
	for i, item := range items {
		for _, spot := range In(item) {
			spot.Path = pointer.Index("", i) + spot.Path
			spots = append(spots, spot)
		}
	}
	return spots
}

func inObject(members map[string]any) (spots []Spot) {
	var byKey map[string][]Spot
	for key, value := range members {
		found := append(inText(key), In(value)...)
		if len(found) == 0 {
			continue
		}
		if byKey == nil {
			byKey = map[string][]Spot{}
		}
		byKey[key] = found
	}
	if byKey == nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		for _, spot := range byKey[key] {
			spot.Path = pointer.Join("", key) + spot.Path
			spots = append(spots, spot)
		}
	}
	return spots
}
