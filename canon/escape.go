package canon

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// neverEscaped marks the bytes that stand for themselves in both encodings, wherever they are.
var neverEscaped = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\' && c != '['
	}
	return table
}()

func (e *encoder) writeString(s string) error {
	e.buf = append(e.buf, '"')
	for i := 0; ; {
		end := i + unescapedLength(s[i:])
		e.buf = append(e.buf, s[i:end]...)
		if end == len(s) {
			break
		}
		r, size := utf8.DecodeRuneInString(s[end:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Errorf("%.40q is not valid UTF-8", s)
		}
		if e.needsEscape(r, s[:end]) {
			e.buf = appendEscape(e.buf, r)
		} else {
			e.buf = utf8.AppendRune(e.buf, r)
		}
		i = end + size
	}
	e.buf = append(e.buf, '"')
	return nil
}

// unescapedLength counts the bytes at the start of s that are never escaped.
func unescapedLength(s string) int {
	for i := range len(s) {
		if !neverEscaped[s[i]] {
			return i
		}
	}
	return len(s)
}

// needsEscape decides on a character outside neverEscaped, given the text before it.
func (e *encoder) needsEscape(r rune, before string) bool {
	switch {
	case r == '[':
		return e.encoding == fileEncoding && strings.HasSuffix(before, "##")
	case r > '~':
		return e.encoding == scrollEncoding || Invisible(r)
	}
	return true
}

func appendEscape(buf []byte, r rune) []byte {
	switch r {
	case '"', '\\':
		return append(buf, '\\', byte(r))
	case '\b':
		return append(buf, `\b`...)
	case '\f':
		return append(buf, `\f`...)
	case '\n':
		return append(buf, `\n`...)
	case '\r':
		return append(buf, `\r`...)
	case '\t':
		return append(buf, `\t`...)
	}
	for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
		buf = append(buf, `\u`...)
		buf = hex.AppendEncode(buf, []byte{byte(unit >> 8), byte(unit)})
	}
	return buf
}
