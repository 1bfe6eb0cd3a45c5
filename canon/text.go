package canon

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\ufeff"

// Text returns a file's content as UTF-8 without a byte order mark. The file
// may be UTF-8 or UTF-16, with or without a mark.
func Text(data []byte) ([]byte, error) {
	// UTF-16 without a mark is known by the zero byte in an ASCII character.
	head := string(data[:min(4, len(data))])
	switch {
	case len(head) < 2:
		return data, nil
	case head == "\xff\xfe\x00\x00", head == "\x00\x00\xfe\xff":
		return nil, errors.New("the text is UTF-32; save it as UTF-8")
	case head[:2] == "\xff\xfe", head[0] != 0 && head[1] == 0:
		return fromUTF16(data, unicode.LittleEndian)
	case head[:2] == "\xfe\xff", head[0] == 0 && head[1] != 0:
		return fromUTF16(data, unicode.BigEndian)
	}
	return bytes.TrimLeft(data, byteOrderMark), nil
}

func fromUTF16(data []byte, order unicode.Endianness) ([]byte, error) {
	if len(data)%2 != 0 {
		return nil, errors.New("the UTF-16 text ends in half a character")
	}
	text, err := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	if err := checkSurrogates(data, text); err != nil {
		return nil, err
	}
	return bytes.TrimLeft(text, byteOrderMark), nil
}

// checkSurrogates refuses a U+FFFD in the text that the UTF-16 data did not
// have. The decoder puts one in place of a lone surrogate, without an error.
func checkSurrogates(data, text []byte) error {
	for offset, r := range string(text) {
		if r == utf8.RuneError {
			unit := string(data[:2])
			if unit != "\xff\xfd" && unit != "\xfd\xff" {
				return fmt.Errorf("%s: lone surrogate in UTF-16 text", position(text, offset))
			}
		}
		data = data[2*utf16.RuneLen(r):]
	}
	return nil
}

// position names the line and the column of a byte offset.
func position(text []byte, offset int) string {
	before := text[:min(offset, len(text))]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[lineStart:]) + 1
	return fmt.Sprintf("line %d, column %d", line, column)
}
