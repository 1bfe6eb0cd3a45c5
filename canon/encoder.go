package canon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// An encoding is one of the two that this package writes itself.
type encoding int

const (
	scrollEncoding encoding = iota
	fileEncoding
)

// An encoder writes a value, or one batch of the items of a long array.
type encoder struct {
	encoding encoding
	isBatch  bool // A batch is not split again.
	buf      []byte
	members  []member // This is a stack of the members of the objects that are open.
}

type member struct {
	key   string
	value any
}

// encoders lets buffers be used again, since a large surface has thousands of schemas to encode.
var encoders = sync.Pool{New: func() any { return new(encoder) }}

// maxPooledSize is the most that a buffer may hold to be copied and used again.
const maxPooledSize = 1 << 20

// newEncoder takes an encoder from the pool. Releasing it afterwards is optional.
func newEncoder(encoding encoding) *encoder {
	e := encoders.Get().(*encoder)
	e.encoding = encoding
	return e
}

func (e *encoder) release() {
	*e = encoder{buf: e.buf[:0], members: e.members[:0]}
	encoders.Put(e)
}

func encode(v any, encoding encoding) ([]byte, error) {
	e := newEncoder(encoding)
	if err := e.writeValue(v, 0); err != nil {
		return nil, err
	}
	e.writeNewline(0)
	if err := e.checkSize(); err != nil {
		return nil, err
	}
	if len(e.buf) > maxPooledSize {
		return e.buf, nil
	}
	text := bytes.Clone(e.buf)
	e.release()
	return text, nil
}

// checkSize stops a file that could not be read again. It is called as the
// file grows, because indentation can make a small value very large.
func (e *encoder) checkSize() error {
	if e.encoding == fileEncoding && len(e.buf) > MaxSize {
		return errSize
	}
	return nil
}

// writeValue writes a value that stands inside depth arrays and objects.
func (e *encoder) writeValue(v any, depth int) error {
	switch v := v.(type) {
	case string:
		return e.writeString(v)
	case json.Number:
		return e.writeNumber(v)
	case map[string]any:
		return e.writeObject(v, depth)
	case []any:
		return e.writeArray(v, depth)
	case bool:
		e.buf = strconv.AppendBool(e.buf, v)
		return nil
	case nil:
		e.buf = append(e.buf, "null"...)
		return nil
	}
	return fmt.Errorf("a Go %T is not a JSON value", v)
}

func (e *encoder) writeNumber(n json.Number) error {
	f, err := toDouble(n)
	if err != nil {
		return err
	}
	if e.encoding == scrollEncoding {
		n = scrollNumber(n, f)
	}
	e.buf = append(e.buf, n...)
	return nil
}

func (e *encoder) writeObject(object map[string]any, depth int) error {
	if depth >= MaxDepth {
		return errDepth
	}
	start := len(e.members)
	for key, value := range object {
		e.members = append(e.members, member{key: key, value: value})
	}
	members := e.members[start:]
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })

	e.buf = append(e.buf, '{')
	for i, m := range members {
		e.writeSeparator(i, depth+1)
		if err := e.writeMember(m, depth+1); err != nil {
			return err
		}
	}
	e.members = e.members[:start]
	e.writeEnd('}', len(object), depth)
	return e.checkSize()
}

func (e *encoder) writeMember(m member, depth int) error {
	if err := e.writeString(m.key); err != nil {
		return err
	}
	e.buf = append(e.buf, ':')
	if e.encoding == fileEncoding {
		e.buf = append(e.buf, ' ')
	}
	return e.writeValue(m.value, depth)
}

func (e *encoder) writeArray(items []any, depth int) error {
	if depth >= MaxDepth {
		return errDepth
	}
	e.buf = append(e.buf, '[')
	var err error
	if e.isBatch || len(items) <= minBatches*batchSize {
		err = e.writeItems(items, 0, depth+1)
	} else {
		err = e.writeBatches(items, depth+1)
	}
	if err != nil {
		return err
	}
	e.writeEnd(']', len(items), depth)
	return e.checkSize()
}

// writeItems writes items of an array, of which the first has the given index.
func (e *encoder) writeItems(items []any, firstIndex, depth int) error {
	for i, item := range items {
		e.writeSeparator(firstIndex+i, depth)
		if err := e.writeValue(item, depth); err != nil {
			return err
		}
		if err := e.checkSize(); err != nil {
			return err
		}
	}
	return nil
}

// writeSeparator writes what comes before the item or member with that index.
func (e *encoder) writeSeparator(index, depth int) {
	if index > 0 {
		e.buf = append(e.buf, ',')
	}
	e.writeNewline(depth)
}

// writeEnd closes an array or object of that length.
func (e *encoder) writeEnd(bracket byte, length, depth int) {
	if length > 0 {
		e.writeNewline(depth)
	}
	e.buf = append(e.buf, bracket)
}

var deepestNewline = "\n" + strings.Repeat("  ", MaxDepth)

// writeNewline starts an indented line, in the encoding that has lines.
func (e *encoder) writeNewline(depth int) {
	if e.encoding == fileEncoding {
		e.buf = append(e.buf, deepestNewline[:1+2*depth]...)
	}
}
