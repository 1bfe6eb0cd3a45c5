package document

import (
	"bytes"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A JSONIndex finds values in a JSON file. It reads only what it is asked about.
type JSONIndex struct {
	Data []byte

	mu       sync.Mutex
	text     []byte
	newlines []int
	inside   map[span]map[string]span
}

type span struct{ start, end int }

// Line returns the line of the value at a pointer, or of the nearest one around it.
func (x *JSONIndex) Line(at string) int {
	s := x.find(at)
	before, _ := slices.BinarySearch(x.newlines, s.start)
	return before + 1
}

func (x *JSONIndex) find(at string) span {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.inside == nil {
		x.text, _ = canon.Text(x.Data) // it has been parsed before
		x.inside = map[span]map[string]span{}
		for i, c := range x.text {
			if c == '\n' {
				x.newlines = append(x.newlines, i)
			}
		}
	}
	s := span{len(x.text) - len(bytes.TrimLeft(x.text, " \t\r\n")), len(x.text)}
	for _, key := range pointer.Keys(at) {
		next, ok := x.parts(s)[key]
		if !ok {
			break
		}
		s = next
	}
	return s
}

// parts returns the members of an object, or the items of an array by index.
func (x *JSONIndex) parts(s span) map[string]span {
	if parts, known := x.inside[s]; known {
		return parts
	}
	parts := map[string]span{}
	dec := jsontext.NewDecoder(bytes.NewBuffer(x.text[s.start:s.end]), jsontext.AllowDuplicateNames(true))
	open, err := dec.ReadToken()
	for kind := open.Kind(); err == nil && (kind == '{' && dec.PeekKind() == '"' || kind == '[' && dec.PeekKind() != ']'); {
		key := strconv.Itoa(len(parts))
		if kind == '{' {
			token, _ := dec.ReadToken()
			key = token.String()
		}
		var value jsontext.Value
		value, err = dec.ReadValue()
		end := s.start + int(dec.InputOffset())
		parts[key] = span{end - len(value), end}
	}
	x.inside[s] = parts
	return parts
}
