package canon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/internal/syntaxhint"
)

// Parse reads one JSON value in any encoding that [Text] accepts. It refuses
// what two readers could understand differently: a repeated key, a lone
// surrogate, a number outside the range of a double, or a second value. An
// error names the line, the column and the JSON Pointer.
func Parse(data []byte) (any, error) {
	if len(data) > MaxSize {
		return nil, errSize
	}
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("empty where JSON was expected")
	}
	// The decoder reads a bytes.Buffer in place, and would copy from any other reader.
	r := valueReader{decoder: jsontext.NewDecoder(bytes.NewBuffer(text)), text: text}
	v, err := r.readValue()
	if err != nil {
		return nil, explain(err, text, r.decoder)
	}
	rest := bytes.TrimLeft(text[r.decoder.InputOffset():], " \t\r\n")
	if len(rest) > 0 {
		place := position(text, len(text)-len(rest))
		return nil, fmt.Errorf("%s: more text follows the JSON value%s", place, syntaxhint.At(rest))
	}
	return v, nil
}

// A valueReader builds values from the tokens of a decoder, which checks the syntax.
type valueReader struct {
	decoder *jsontext.Decoder
	strings stringCache
	// text is the whole input. It is nil in a reader of one item of a long array.
	text []byte
	// outerDepth is how many arrays and objects stand around the decoder's input.
	outerDepth int
}

func (r *valueReader) readValue() (any, error) {
	if r.decoder.PeekKind() == '"' {
		return r.readString()
	}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if r.outerDepth+r.decoder.StackDepth() > MaxDepth {
		return nil, errDepth
	}
	switch token.Kind() {
	case '{':
		return r.readMembers()
	case '[':
		return r.readItems()
	case 't', 'f':
		return token.Bool(), nil
	case '0':
		number := json.Number(token.String())
		_, err := toDouble(number)
		return number, err
	}
	return nil, nil // The only token left is null.
}

// readMembers reads the rest of an object, with its closing brace.
func (r *valueReader) readMembers() (map[string]any, error) {
	members := map[string]any{}
	for r.decoder.PeekKind() == '"' {
		key, err := r.readString()
		if err != nil {
			return nil, err
		}
		value, err := r.readValue()
		if err != nil {
			return nil, err
		}
		members[key.(string)] = value
	}
	// The decoder refuses anything but the brace here.
	_, err := r.decoder.ReadToken()
	return members, err
}

// readItems reads the rest of an array, with its closing bracket.
func (r *valueReader) readItems() ([]any, error) {
	items := []any{}
	for r.decoder.PeekKind() != ']' {
		if r.text != nil && len(items) == minBatches*batchSize {
			return r.readLongArray(items)
		}
		item, err := r.readValue()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := r.decoder.ReadToken()
	return items, err
}

// readString returns the next string in an interface, as the cache holds it.
func (r *valueReader) readString() (any, error) {
	literal, err := r.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(literal, '\\') < 0 {
		return r.strings.get(literal[1 : len(literal)-1]), nil
	}
	text, err := jsontext.AppendUnquote(nil, literal)
	return string(text), err
}

// A stringCache holds the short strings that were read last. Schemas repeat a
// few keywords over and over, so sharing them saves most allocations.
type stringCache [256]any

const maxCachedLength = 24

var cacheSeed = maphash.MakeSeed()

// get returns the text as a string.
func (c *stringCache) get(text []byte) any {
	if len(text) > maxCachedLength {
		return string(text)
	}
	slot := maphash.Bytes(cacheSeed, text) % uint64(len(c))
	cached, ok := c[slot].(string)
	if !ok || cached != string(text) {
		c[slot] = string(text)
	}
	return c[slot]
}

// explain adds the place to an error from reading the text, and a hint if the mistake is a common one.
func explain(err error, text []byte, decoder *jsontext.Decoder) error {
	offset := decoder.InputOffset()
	pointer := decoder.StackPointer()
	hint := ""
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = syntax.ByteOffset
		pointer = syntax.JSONPointer
		hint = syntaxhint.At(text[offset:])
		err = syntax.Err
	}
	switch {
	case strings.Count(string(pointer), "/") > MaxDepth:
		err = errDepth
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON is cut short")
	case errors.Is(err, jsontext.ErrDuplicateName):
		err = fmt.Errorf("repeated key %.80q", pointer.LastToken())
	}
	place := position(text, int(offset))
	if pointer != "" {
		place += fmt.Sprintf(" (%.120s)", pointer)
	}
	return fmt.Errorf("%s: %w%s", place, err, hint)
}
