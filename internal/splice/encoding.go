package splice

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/ssx-mcp/ssx/canon"
)

// A textEncoding is how a file's text is stored.
type textEncoding struct{ encoding.Encoding }

var encodings = []textEncoding{
	{encoding.Nop},
	{unicode.UTF8BOM},
	{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// decode returns a file's text, with the encoding that gives the same bytes again.
func decode(data []byte) (string, textEncoding, error) {
	text, err := canon.Text(data)
	if err != nil {
		return "", textEncoding{}, err
	}
	for _, candidate := range encodings {
		if encoded, err := candidate.encode(string(text)); err == nil && bytes.Equal(encoded, data) {
			return string(text), candidate, nil
		}
	}
	return "", textEncoding{}, errors.New("its encoding cannot be kept; save it as UTF-8")
}

func (e textEncoding) encode(text string) ([]byte, error) {
	return e.NewEncoder().Bytes([]byte(text))
}
