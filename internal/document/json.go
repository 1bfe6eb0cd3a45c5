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

// A jsonSource finds where the values of a JSON file stand. Most runs need no
// line at all, so it reads only what it is asked about.
type jsonSource struct {
	data []byte

	mu       sync.Mutex
	text     []byte
	newlines []int
	// parts remembers what is inside each object or array that has been read.
	parts map[span]map[string]span
}

// A span is the offsets of a value in the text.
type span struct {
	start int
	end   int
}

// lineAt returns the line of the value at a pointer, or of the nearest one around it.
func (j *jsonSource) lineAt(at string) int {
	value := j.find(at)
	linesBefore, _ := slices.BinarySearch(j.newlines, value.start)
	return linesBefore + 1
}

// find returns the value at a pointer, or the nearest one around it.
func (j *jsonSource) find(at string) span {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.parts == nil {
		j.prepare()
	}
	leadingSpace := len(j.text) - len(bytes.TrimLeft(j.text, " \t\r\n"))
	value := span{start: leadingSpace, end: len(j.text)}
	for _, key := range pointer.Keys(at) {
		if j.parts[value] == nil {
			j.parts[value] = j.readParts(value)
		}
		part, ok := j.parts[value][key]
		if !ok {
			break
		}
		value = part
	}
	return value
}

// prepare decodes the text and finds its lines, on the first question.
func (j *jsonSource) prepare() {
	j.text, _ = canon.Text(j.data) // It has been parsed before.
	j.parts = map[span]map[string]span{}
	for offset, c := range j.text {
		if c == '\n' {
			j.newlines = append(j.newlines, offset)
		}
	}
}

// readParts returns the members of an object by name, or the items of an array by index.
func (j *jsonSource) readParts(whole span) map[string]span {
	parts := map[string]span{}
	text := bytes.NewBuffer(j.text[whole.start:whole.end])
	decoder := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true))
	opening, err := decoder.ReadToken()
	kind := opening.Kind()
	if err != nil || (kind != '{' && kind != '[') {
		return parts
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		key := strconv.Itoa(len(parts))
		if kind == '{' {
			name, err := decoder.ReadToken()
			if err != nil {
				break
			}
			key = name.String()
		}
		value, err := decoder.ReadValue()
		if err != nil {
			break
		}
		end := whole.start + int(decoder.InputOffset())
		parts[key] = span{start: end - len(value), end: end}
	}
	return parts
}
