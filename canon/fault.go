package canon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/internal/syntaxhint"
)

// fault says why a text is refused, and where.
func fault(text []byte) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	for {
		token, err := dec.ReadToken()
		switch {
		case err != nil:
		case dec.StackDepth() > MaxDepth:
			err = errDepth
		case token.Kind() == '0':
			_, err = double(json.Number(token.String()))
		}
		if err != nil {
			return locate(text, dec, err)
		}
		if dec.StackDepth() == 0 {
			rest := bytes.TrimLeft(text[dec.InputOffset():], " \t\r\n")
			return fmt.Errorf("%s: more text follows the JSON value%s", position(text, len(text)-len(rest)), syntaxhint.At(rest))
		}
	}
}

func locate(text []byte, dec *jsontext.Decoder, err error) error {
	offset, pointer := dec.InputOffset(), dec.StackPointer()
	cause := ""
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, pointer, err = syntax.ByteOffset, syntax.JSONPointer, syntax.Err
		cause = syntaxhint.At(text[offset:])
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON is cut short")
	case errors.Is(err, jsontext.ErrDuplicateName):
		err = fmt.Errorf("repeated key %.80q", pointer.LastToken())
	}
	place := position(text, int(offset))
	if pointer != "" {
		place += fmt.Sprintf(" (%.120s)", pointer)
	}
	return fmt.Errorf("%s: %w%s", place, err, cause)
}
