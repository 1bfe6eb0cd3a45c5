package canon

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ssx-mcp/ssx/internal/memory"
	"github.com/ssx-mcp/ssx/internal/parallel"
)

type encoder struct {
	style
	buf     []byte
	members []member // a stack, shared by the open objects

	// Only the encoder of the whole value spreads long arrays over the processors.
	spreads bool
	parts   [][]byte      // what comes before buf
	size    *atomic.Int64 // of the parts, and of those in the making
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// with lends an encoder, whose buffers are used again.
func with(s style, size *atomic.Int64, work func(*encoder) ([]byte, error)) ([]byte, error) {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	*e = encoder{style: s, buf: e.buf[:0], members: e.members[:0], size: size}
	return work(e)
}

func encode(v any, s style) ([]byte, error) {
	return with(s, new(atomic.Int64), func(e *encoder) ([]byte, error) {
		e.spreads = true
		err := e.value(v, 0)
		e.newline(0)
		if err = cmp.Or(err, e.overflow()); err != nil {
			return nil, err
		}
		if len(e.parts) > 0 {
			memory.Need(int(e.size.Load()))
		}
		text := bytes.Join(append(e.parts, e.buf), nil)
		e.parts = nil
		return text, nil
	})
}

func (e *encoder) overflow() error {
	if e.forPeople && e.size.Load()+int64(len(e.buf)) > MaxSize {
		return errSize
	}
	return nil
}

// flush returns what buf holds, as a part.
func (e *encoder) flush() []byte {
	memory.Need(len(e.buf))
	part := bytes.Clone(e.buf)
	e.size.Add(int64(len(part)))
	e.buf = e.buf[:0]
	return part
}

func (e *encoder) value(v any, depth int) error {
	switch v := v.(type) {
	case string:
		return e.string(v)
	case map[string]any:
		return e.object(v, depth)
	case []any:
		return e.array(v, depth)
	case nil:
		e.buf = append(e.buf, "null"...)
	case bool:
		e.buf = strconv.AppendBool(e.buf, v)
	case json.Number:
		text, err := e.number(v)
		e.buf = append(e.buf, text...)
		return err
	default:
		return fmt.Errorf("a Go %T is not a JSON value", v)
	}
	return nil
}

func (e *encoder) object(members map[string]any, depth int) error {
	if depth >= MaxDepth {
		return errDepth
	}
	base := len(e.members)
	for key, value := range members {
		e.members = append(e.members, member{key, value})
	}
	slices.SortFunc(e.members[base:], e.order)
	e.buf = append(e.buf, '{')
	for i := range len(members) {
		m := e.members[base+i]
		e.next(i, depth+1)
		if err := e.string(m.key); err != nil {
			return err
		}
		if e.buf = append(e.buf, ':'); e.forPeople {
			e.buf = append(e.buf, ' ')
		}
		if err := e.value(m.value, depth+1); err != nil {
			return err
		}
	}
	e.members = e.members[:base]
	return e.close('}', len(members), depth)
}

func (e *encoder) array(items []any, depth int) error {
	if depth >= MaxDepth {
		return errDepth
	}
	e.buf = append(e.buf, '[')
	write := e.list
	if e.spreads && len(items) > 4*runItems {
		write = e.longList
	}
	if err := write(items, 0, depth+1); err != nil {
		return err
	}
	return e.close(']', len(items), depth)
}

// list writes the items from an index on.
func (e *encoder) list(items []any, from, depth int) error {
	for i := from; i < len(items); i++ {
		e.next(i, depth)
		if err := cmp.Or(e.value(items[i], depth), e.overflow()); err != nil {
			return err
		}
	}
	return nil
}

// A variable, so that tests can have short arrays spread.
var runItems = 64

// longList writes a list in runs, side by side.
func (e *encoder) longList(items []any, from, depth int) error {
	var starts []int
	for ; from < len(items); from += runItems {
		starts = append(starts, from)
	}
	e.parts = append(e.parts, e.flush())
	runs, err := parallel.Try(starts, func(start int) ([]byte, error) {
		return with(e.style, e.size, func(run *encoder) ([]byte, error) {
			if err := run.list(items[:min(start+runItems, len(items))], start, depth); err != nil {
				return nil, err
			}
			return run.flush(), nil
		})
	})
	e.parts = append(e.parts, runs...)
	return err
}

// next leads up to the item or member with that index.
func (e *encoder) next(index, depth int) {
	if index > 0 {
		e.buf = append(e.buf, ',')
	}
	e.newline(depth)
}

func (e *encoder) close(bracket byte, size, depth int) error {
	if size > 0 {
		e.newline(depth)
	}
	e.buf = append(e.buf, bracket)
	return e.overflow()
}

var margin = "\n" + strings.Repeat("  ", MaxDepth)

func (e *encoder) newline(depth int) {
	if e.forPeople {
		e.buf = append(e.buf, margin[:1+2*depth]...)
	}
}
