package check

import (
	"fmt"

	"github.com/ssx-mcp/ssx/manifest"
)

// A list that is small in bytes can still be costly to compare: each of its parts
// can become a finding, and each finding repeats the path to its part.
const (
	// spareParts is how many parts any surface may have. 4 MiB of real tools have about as many.
	spareParts = 200_000
	// growth is how many times the parts of the signed surface come on top of that.
	growth = 10
	// pathBytesPerPart is the length of path that costs as much as one more part.
	pathBytesPerPart = 100
)

// Parts returns an error if a live surface has so many more parts than the signed one that
// comparing them could exhaust a service's memory. Such a surface has certainly changed.
func Parts(signed, live *manifest.Surface) error {
	parts := countParts(live)
	if parts <= spareParts {
		return nil
	}
	limit := spareParts + growth*countParts(signed)
	if parts <= limit {
		return nil
	}
	return fmt.Errorf("it has changed, and its lists have %d parts, past the limit of %d for a comparison", parts, limit)
}

func countParts(s *manifest.Surface) int {
	parts := 0
	for _, list := range [][]manifest.Definition{s.Tools, s.Prompts, s.Templates, s.Resources} {
		for _, definition := range list {
			parts += partsIn(map[string]any(definition), 0)
		}
	}
	return parts
}

// partsIn counts a JSON value and all that it holds.
func partsIn(value any, pathBytes int) int {
	parts := 1 + pathBytes/pathBytesPerPart
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			parts += partsIn(member, pathBytes+len("/")+len(key))
		}
	case []any:
		for _, item := range value {
			parts += partsIn(item, pathBytes+len("/0"))
		}
	}
	return parts
}
