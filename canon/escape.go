package canon

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

func (e *encoder) string(s string) error {
	buf, written := e.buf, 0
	buf = append(buf, '"')
	for i, size := ordinary(s), 0; i < len(s); i += size {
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
		buf = appendEscape(append(buf, s[written:i]...), r)
		written = i + size
	}
	e.buf = append(append(buf, s[written:]...), '"')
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
