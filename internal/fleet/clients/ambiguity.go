package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// An ambiguity is a place in a JSON file that readers may understand differently.
// It matters only where it touches a server.
type ambiguity struct {
	at    string
	cause string
}

// maxAmbiguities bounds the memory and the time that a damaged file takes.
const maxAmbiguities = 1000

// ambiguityWithin returns the cause of an ambiguity at or below a pointer, or "".
func (f parsedFile) ambiguityWithin(at string) string {
	for _, s := range f.ambiguities {
		if pointer.Within(s.at, at) {
			return s.cause
		}
	}
	return ""
}

// checkAbove fails if an ambiguity at or above a pointer may hide what stands there.
func (f parsedFile) checkAbove(at string) error {
	for _, s := range f.ambiguities {
		if pointer.Within(at, s.at) {
			return fmt.Errorf("%s: %s", f.Get(s.at).Place(), s.cause)
		}
	}
	return nil
}

// parseLeniently reads JSON as JavaScript does: the last of a repeated key counts,
// and broken Unicode is replaced. It fails on any other mistake.
func parseLeniently(text []byte) (value any, ambiguities []ambiguity, ok bool) {
	r := lenientReader{decoder: jsontext.NewDecoder(bytes.NewBuffer(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	value, err := r.readValue()
	if err != nil {
		return nil, nil, false
	}
	_, err = r.decoder.ReadToken()
	return value, r.ambiguities, errors.Is(err, io.EOF)
}

type lenientReader struct {
	decoder     *jsontext.Decoder
	ambiguities []ambiguity
}

func (r *lenientReader) note(cause string) {
	r.ambiguities = append(r.ambiguities, ambiguity{at: string(r.decoder.StackPointer()), cause: cause})
}

func (r *lenientReader) readValue() (any, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if r.decoder.StackDepth() > canon.MaxDepth || len(r.ambiguities) > maxAmbiguities {
		return nil, errors.New("past a limit")
	}
	switch token.Kind() {
	case '{':
		return r.readMembers()
	case '[':
		return r.readItems()
	case 't', 'f':
		return token.Bool(), nil
	case '0':
		return json.Number(token.String()), nil
	case '"':
		text := token.String()
		if strings.ContainsRune(text, utf8.RuneError) {
			r.note("a text in it is not valid Unicode; save the file as UTF-8")
		}
		return text, nil
	}
	return nil, nil // The only token left is null.
}

// readMembers reads the rest of an object, with its closing brace.
func (r *lenientReader) readMembers() (any, error) {
	members := map[string]any{}
	for r.decoder.PeekKind() == '"' {
		name, err := r.readValue()
		if err != nil {
			return nil, err
		}
		key := name.(string)
		if _, isRepeated := members[key]; isRepeated {
			r.note(fmt.Sprintf("the key %.80q is repeated", key))
		}
		members[key], err = r.readValue()
		if err != nil {
			return nil, err
		}
	}
	_, err := r.decoder.ReadToken()
	return members, err
}

// readItems reads the rest of an array, with its closing bracket.
func (r *lenientReader) readItems() (any, error) {
	items := []any{}
	for r.decoder.PeekKind() != ']' {
		item, err := r.readValue()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := r.decoder.ReadToken()
	return items, err
}
