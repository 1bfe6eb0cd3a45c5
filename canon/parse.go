package canon

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/maphash"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/internal/memory"
	"github.com/ssx-mcp/ssx/internal/parallel"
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
	p := parser{text: text, spreads: len(text) > 4*runBytes}
	v, ok := p.value(0)
	if p.peek(); !ok || p.at < len(text) {
		return nil, fault(text)
	}
	return v, nil
}

// A parser only accepts or refuses, which makes it fast. Package jsontext
// defines what is valid, and says what is wrong: see [fault].
type parser struct {
	text     []byte
	at       int
	checked  int   // where memory was last looked at
	spreads  bool  // long arrays go to all processors
	items    []any // a stack, shared by the open arrays
	unquoted []byte
	recent   [256]any // short strings, most of which repeat in a schema
}

const itemBytes = 16

// peek skips white space, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for p.at < len(p.text) {
		if c := p.text[p.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
		p.at += 1 + spaces(p.text[p.at+1:])
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) word(word string) bool {
	p.at += len(word)
	return p.at <= len(p.text) && string(p.text[p.at-len(word):p.at]) == word
}

func (p *parser) value(depth int) (_ any, ok bool) {
	if p.at >= p.checked+runBytes {
		p.checked = p.at
		memory.Need(4 * len(p.items) * itemBytes) // for the stack to grow, and for its copy
	}
	switch p.peek() {
	case '"':
		return p.string()
	case '{':
		return p.object(depth + 1)
	case '[':
		return p.array(depth + 1)
	case 't':
		return true, p.word("true")
	case 'f':
		return false, p.word("false")
	case 'n':
		return nil, p.word("null")
	}
	return p.number()
}

func (p *parser) object(depth int) (_ any, ok bool) {
	if p.at++; depth > MaxDepth {
		return nil, false
	}
	members := map[string]any{}
	for count := 1; !p.take('}'); count++ {
		if count > 1 && !p.take(',') || p.peek() != '"' {
			return nil, false
		}
		key, ok := p.string()
		if !ok || !p.take(':') {
			return nil, false
		}
		if members[key.(string)], ok = p.value(depth); !ok || len(members) < count {
			return nil, false
		}
	}
	return members, true
}

func (p *parser) array(depth int) (_ any, ok bool) {
	if p.at++; depth > MaxDepth {
		return nil, false
	}
	if p.take(']') {
		return []any{}, true
	}
	read := p.list
	if p.spreads {
		read = p.longList
	}
	items := read(depth)
	return items, items != nil && p.take(']')
}

// list reads values with commas between them, or returns nil.
func (p *parser) list(depth int) []any {
	base := len(p.items)
	for more := true; more; more = p.take(',') {
		item, ok := p.value(depth)
		if !ok {
			return nil
		}
		p.items = append(p.items, item)
	}
	items := slices.Clone(p.items[base:])
	p.items = p.items[:base]
	return items
}

// longList reads a list in runs, side by side. Each run must be a whole list by
// itself, so a cut in the wrong place could refuse a text but never misread it.
func (p *parser) longList(depth int) []any {
	runs, size := cut(p.text[p.at:])
	if len(runs) == 1 {
		p.spreads = false // or the arrays in it would be cut again, at every level
		defer func() { p.spreads = true }()
		return p.list(depth)
	}
	p.at += size
	lists := parallel.Map(runs, func(run []byte) []any {
		memory.Need(len(run))
		part := parser{text: run}
		items := part.list(depth)
		if part.peek(); part.at < len(run) {
			return nil
		}
		return items
	})
	count := 0
	for _, items := range lists {
		if count += len(items); items == nil {
			return nil
		}
	}
	memory.Need(count * itemBytes)
	return slices.Concat(lists...)
}

func (p *parser) number() (_ any, ok bool) {
	rest := p.text[p.at:]
	literal := rest[:len(rest)-len(bytes.TrimLeft(rest, "0123456789+-.eE"))]
	p.at += len(literal)
	n := json.Number(literal)
	_, err := double(n)
	return n, err == nil && jsontext.Value(literal).IsValid()
}

func (p *parser) string() (_ any, ok bool) {
	literal, plain := quoted(p.text[p.at:])
	if p.at += len(literal); plain {
		return p.shared(literal[1 : len(literal)-1]), true
	}
	var err error
	p.unquoted, err = jsontext.AppendUnquote(p.unquoted[:0], literal)
	return string(p.unquoted), err == nil
}

var seed = maphash.MakeSeed()

// shared returns the text as a string, without an allocation if it was just seen.
func (p *parser) shared(text []byte) any {
	if len(text) > 24 {
		return string(text)
	}
	slot := &p.recent[uint8(maphash.Bytes(seed, text))]
	if known, ok := (*slot).(string); !ok || known != string(text) {
		*slot = string(text)
	}
	return *slot
}
