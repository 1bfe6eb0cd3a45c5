package suspect

import (
	"strconv"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A path holds the keys that lead to a string. Nearly no string needs its pointer, so that is built late.
type path []string

func (p path) pointer() (joined string) {
	for _, key := range p {
		joined = pointer.Join(joined, key)
	}
	return joined
}

// isSummary reports whether the string is a title, or the description of the definition as a whole.
func (p path) isSummary() bool {
	return len(p) == 1 && p[0] == "description" || len(p) > 0 && p[len(p)-1] == "title"
}

// eachString visits every string and key of a value, in no fixed order. The path lasts only for the call.
func eachString(v any, visit func(text string, at path)) {
	const usualDepth = 16
	walk(v, make(path, 0, usualDepth), visit)
}

func walk(v any, at path, visit func(string, path)) {
	switch v := v.(type) {
	case string:
		visit(v, at)
	case []any:
		for i, item := range v {
			walk(item, append(at, strconv.Itoa(i)), visit)
		}
	case map[string]any:
		for key, value := range v {
			visit(key, append(at, key))
			walk(value, append(at, key), visit)
		}
	}
}
