package canon

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gowebpki/jcs"
)

// JCS returns v in the JSON Canonicalization Scheme of RFC 8785.
func JCS(v any) ([]byte, error) {
	compact, err := (&encoder{number: asRead, escapes: func(rune) bool { return false }}).encode(v)
	if err != nil {
		return nil, err
	}
	return jcs.Transform(compact)
}

// Scroll returns v in the Matrix Scroll encoding.
func Scroll(v any) ([]byte, error) {
	return (&encoder{number: scrollNumber, escapes: func(rune) bool { return true }}).encode(v)
}

// Indent returns v with sorted keys, two spaces a level and a final newline.
// Numbers are written as they were read. [Invisible] characters are escaped,
// and so is the bracket of "##[", which a CI log would run as a command.
func Indent(v any) ([]byte, error) {
	text, err := (&encoder{number: asRead, escapes: Invisible, forPeople: true}).encode(v)
	if err != nil {
		return nil, err
	}
	if len(text) >= MaxSize {
		return nil, errSize
	}
	return append(text, '\n'), nil
}

// Digest returns "sha256:" and the hex SHA-256 of data.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

type encoder struct {
	number    func(json.Number) (string, error)
	escapes   func(rune) bool // for characters past U+007E
	forPeople bool

	buf  []byte
	keys []string // a stack, shared by the open objects
}

func (e *encoder) encode(v any) ([]byte, error) {
	if err := e.value(v, 0); err != nil {
		return nil, err
	}
	return e.buf, nil
}

func (e *encoder) value(v any, depth int) error {
	if e.forPeople && len(e.buf) > MaxSize {
		return errSize
	}
	if cap(e.buf)-len(e.buf) < 512 { // append alone grows a large buffer by only a quarter
		e.buf = slices.Grow(e.buf, min(max(len(e.buf), 1024), 32<<20))
	}
	switch v := v.(type) {
	case nil:
		e.buf = append(e.buf, "null"...)
	case bool:
		e.buf = strconv.AppendBool(e.buf, v)
	case json.Number:
		text, err := e.number(v)
		e.buf = append(e.buf, text...)
		return err
	case string:
		return e.string(v)
	case []any:
		return e.container("[]", len(v), depth, func(i int) error { return e.value(v[i], depth+1) })
	case map[string]any:
		return e.object(v, depth)
	default:
		return fmt.Errorf("a Go %T is not a JSON value", v)
	}
	return nil
}

func (e *encoder) object(members map[string]any, depth int) error {
	base := len(e.keys)
	for key := range members {
		e.keys = append(e.keys, key)
	}
	slices.Sort(e.keys[base:])
	err := e.container("{}", len(members), depth, func(i int) error {
		key := e.keys[base+i]
		if err := e.string(key); err != nil {
			return err
		}
		if e.buf = append(e.buf, ':'); e.forPeople {
			e.buf = append(e.buf, ' ')
		}
		return e.value(members[key], depth+1)
	})
	e.keys = e.keys[:base]
	return err
}

func (e *encoder) container(brackets string, size, depth int, write func(int) error) error {
	if depth >= MaxDepth {
		return errDepth
	}
	e.buf = append(e.buf, brackets[0])
	for i := range size {
		if i > 0 {
			e.buf = append(e.buf, ',')
		}
		e.newline(depth + 1)
		if err := write(i); err != nil {
			return err
		}
	}
	if size > 0 {
		e.newline(depth)
	}
	e.buf = append(e.buf, brackets[1])
	return nil
}

var margin = "\n" + strings.Repeat("  ", MaxDepth)

func (e *encoder) newline(depth int) {
	if e.forPeople {
		e.buf = append(e.buf, margin[:1+2*depth]...)
	}
}

func (e *encoder) string(s string) error {
	e.buf = append(e.buf, '"')
	written := 0
	for i, size := 0, 0; i < len(s); i += size {
		r := rune(s[i])
		size = 1
		switch {
		case r > '~':
			if r, size = utf8.DecodeRuneInString(s[i:]); r == utf8.RuneError && size == 1 {
				return fmt.Errorf("%.40q is not valid UTF-8", s)
			}
			if !e.escapes(r) {
				continue
			}
		case r == '[':
			if !e.forPeople || !strings.HasSuffix(s[:i], "##") {
				continue
			}
		case r >= ' ' && r != '"' && r != '\\':
			continue
		}
		e.buf = appendEscape(append(e.buf, s[written:i]...), r)
		written = i + size
	}
	e.buf = append(append(e.buf, s[written:]...), '"')
	return nil
}

func appendEscape(buf []byte, r rune) []byte {
	if i := strings.IndexRune("\"\\\b\f\n\r\t", r); i >= 0 {
		return append(buf, '\\', `"\bfnrt`[i])
	}
	if r > 0xffff {
		high, low := utf16.EncodeRune(r)
		return appendEscape(appendEscape(buf, high), low)
	}
	return hex.AppendEncode(append(buf, `\u`...), []byte{byte(r >> 8), byte(r)})
}
