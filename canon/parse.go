package canon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Parse reads one JSON value in any encoding that [Text] accepts. It refuses
// what two readers could understand differently: a repeated key, a lone
// surrogate, a number outside the range of a double, or a second value. An
// error names the line, the column and the JSON Pointer.
func Parse(data []byte) (any, error) {
	if len(data) > MaxSize {
		return nil, errSize
	}
	data, err := Text(data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("empty where JSON was expected")
	}
	// The maps find repeated keys, so the decoder need not track them too.
	p := parser{dec: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)), text: string(data)}
	v, err := p.value()
	if err != nil {
		return nil, p.locate(data, err)
	}
	if rest := bytes.TrimLeft(data[p.dec.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, fmt.Errorf("%s: more text follows the JSON value", position(data, len(data)-len(rest)))
	}
	return v, nil
}

type parser struct {
	dec  *jsontext.Decoder
	text string // the input; literals are slices of it and cost no allocation
}

func (p *parser) value() (any, error) {
	switch p.dec.PeekKind() {
	case '{':
		return p.object()
	case '[':
		return p.array()
	case '"':
		return p.string()
	case '0':
		literal, err := p.literal()
		if err == nil {
			_, err = double(json.Number(literal))
		}
		return json.Number(literal), err
	}
	literal, err := p.literal()
	if literal == "null" {
		return nil, err
	}
	return literal == "true", err
}

func (p *parser) literal() (string, error) {
	raw, err := p.dec.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(p.dec.InputOffset())
	return p.text[end-len(raw) : end], nil
}

func (p *parser) string() (string, error) {
	literal, err := p.literal()
	if err != nil {
		return "", err
	}
	if !strings.Contains(literal, `\`) {
		return literal[1 : len(literal)-1], nil
	}
	unquoted, err := jsontext.AppendUnquote(make([]byte, 0, len(literal)), literal)
	return string(unquoted), err
}

func (p *parser) open() error {
	if _, err := p.dec.ReadToken(); err != nil {
		return err
	}
	if p.dec.StackDepth() > MaxDepth {
		return errDepth
	}
	return nil
}

func (p *parser) array() (any, error) {
	if err := p.open(); err != nil {
		return nil, err
	}
	items := []any{}
	for p.dec.PeekKind() != ']' {
		item, err := p.value()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := p.dec.ReadToken()
	return items, err
}

func (p *parser) object() (any, error) {
	if err := p.open(); err != nil {
		return nil, err
	}
	members := map[string]any{}
	for p.dec.PeekKind() != '}' {
		key, err := p.string()
		if err != nil {
			return nil, err
		}
		if _, repeated := members[key]; repeated {
			return nil, fmt.Errorf("repeated key %.80q", key)
		}
		if members[key], err = p.value(); err != nil {
			return nil, err
		}
	}
	_, err := p.dec.ReadToken()
	return members, err
}

func (p *parser) locate(data []byte, err error) error {
	offset, pointer := p.dec.InputOffset(), p.dec.StackPointer()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, pointer, err = syntax.ByteOffset, syntax.JSONPointer, syntax.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the JSON is cut short")
	}
	if pointer == "" {
		return fmt.Errorf("%s: %w", position(data, int(offset)), err)
	}
	return fmt.Errorf("%s (%.120s): %w", position(data, int(offset)), pointer, err)
}
