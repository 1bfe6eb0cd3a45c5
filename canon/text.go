package canon

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Read returns all that r holds, unless that is more than [MaxSize].
func Read(r io.Reader) ([]byte, error) {
	buf := new(bytes.Buffer)
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > MaxSize {
				return nil, errSize
			}
			buf = bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		}
	}
	if _, err := buf.ReadFrom(io.LimitReader(r, MaxSize+1)); err != nil {
		return nil, err
	}
	if buf.Len() > MaxSize {
		return nil, errSize
	}
	return buf.Bytes(), nil
}

// Text returns a file's content as UTF-8 without a byte order mark. The file
// may be UTF-8 or UTF-16, with or without a mark.
func Text(data []byte) ([]byte, error) {
	var err error
	switch head := string(data[:min(4, len(data))]); {
	case len(head) < 2:
	case head == "\xff\xfe\x00\x00", head == "\x00\x00\xfe\xff":
		return nil, errors.New("the text is UTF-32; save it as UTF-8")
	case head[:2] == "\xff\xfe", head[0] != 0 && head[1] == 0:
		data, err = fromUTF16(data, binary.LittleEndian)
	case head[:2] == "\xfe\xff", head[0] == 0 && head[1] != 0:
		data, err = fromUTF16(data, binary.BigEndian)
	}
	return bytes.TrimLeft(data, "\ufeff"), err
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	if len(data)%2 != 0 {
		return nil, errors.New("the UTF-16 text ends in half a character")
	}
	text := make([]byte, 0, len(data)/2)
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) {
			var low rune
			if i += 2; i < len(data) {
				low = rune(order.Uint16(data[i:]))
			}
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				return nil, fmt.Errorf("%s: lone surrogate in UTF-16 text", position(text, len(text)))
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text, nil
}

func position(text []byte, offset int) string {
	before := text[:min(offset, len(text))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

// Invisible reports whether a reader would miss r or a terminal would obey it:
// controls, bidirectional marks, tags, fillers, variation selectors and every
// space but U+0020.
func Invisible(r rune) bool {
	return r < ' ' || r > '~' && unicode.Is(invisible, r)
}

// The table is fixed, so that a manifest's bytes do not depend on the Unicode
// version of the Go release that built ssx.
var invisible = &unicode.RangeTable{
	R16: []unicode.Range16{
		{0x007f, 0x00a0, 1}, {0x00ad, 0x00ad, 1}, {0x034f, 0x034f, 1}, {0x061c, 0x061c, 1},
		{0x115f, 0x1160, 1}, {0x1680, 0x1680, 1}, {0x17b4, 0x17b5, 1}, {0x180b, 0x180f, 1},
		{0x2000, 0x200f, 1}, {0x2028, 0x202f, 1}, {0x205f, 0x206f, 1}, {0x2800, 0x2800, 1},
		{0x3000, 0x3000, 1}, {0x3164, 0x3164, 1}, {0xe000, 0xf8ff, 1}, {0xfdd0, 0xfdef, 1},
		{0xfe00, 0xfe0f, 1}, {0xfeff, 0xfeff, 1}, {0xffa0, 0xffa0, 1}, {0xfff0, 0xfffc, 1},
		{0xfffe, 0xffff, 1},
	},
	R32: []unicode.Range32{
		{0x13430, 0x1343f, 1}, {0x1bca0, 0x1bca3, 1}, {0x1d173, 0x1d17a, 1}, {0xe0000, 0x10ffff, 1},
	},
}
