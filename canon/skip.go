package canon

import (
	"encoding/binary"
	"math/bits"
)

// Most of a file is indentation and plain strings, so these pass over eight
// bytes at a time. Each may stop short, within the last eight of a text.

const eachByte = 0x0101010101010101

// spaces counts those that open a text.
func spaces(text []byte) (n int) {
	for ; n+8 <= len(text); n += 8 {
		if others := binary.LittleEndian.Uint64(text[n:]) ^ ' '*eachByte; others != 0 {
			return n + bits.TrailingZeros64(others)/8
		}
	}
	return n
}

// ordinary counts the bytes that open a text and need no care in any encoding:
// printable ASCII, less the quote, the backslash and the # of "##[".
func ordinary[T string | []byte](text T) (n int) {
	for ; n+8 <= len(text); n += 8 {
		b := text[n : n+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Each term sets the top bit of the first byte that is of its kind, and of none before.
		tooHigh, control := w|(w+eachByte), w-' '*eachByte
		quoteOrHash, backslash := (w|eachByte)^'#'*eachByte-eachByte, w^'\\'*eachByte-eachByte
		if found := (tooHigh | control | quoteOrHash | backslash) & (0x80 * eachByte); found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	return n
}

// quoted returns the string literal that opens a text, or all of the text if
// that never closes. A plain one is ASCII without escapes.
func quoted(text []byte) (literal []byte, plain bool) {
	plain = true
	for i := 1 + ordinary(text[1:]); i < len(text); i += 1 + ordinary(text[min(i+1, len(text)):]) {
		switch c := text[i]; {
		case c == '"':
			return text[:i+1], plain
		case c == '\\':
			plain, i = false, i+1
		case c < ' ' || c > '~':
			plain = false
		}
	}
	return text, false
}

// A variable, so that tests can have short texts cut.
var runBytes = 64 << 10

// cut splits the list that opens a text at some of its commas, and returns its size.
func cut(text []byte) (runs [][]byte, size int) {
	start, depth := 0, 0
	for ; size < len(text); size++ {
		switch text[size] {
		case ' ':
			size += spaces(text[size+1:])
		case '"':
			literal, _ := quoted(text[size:])
			size += len(literal) - 1
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth < 0 {
				return append(runs, text[start:size]), size
			}
		case ',':
			if depth == 0 && size-start >= runBytes {
				runs, start = append(runs, text[start:size]), size+1
			}
		}
	}
	return nil, 0
}
