package canon

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
)

// JCS returns v in the JSON Canonicalization Scheme of RFC 8785: the bytes that
// gowebpki/jcs gives, to which the tests hold it.
func JCS(v any) ([]byte, error) {
	return encode(v, style{number: jcsNumber, escapes: func(rune) bool { return false }, order: byUTF16})
}

// Scroll returns v in the Matrix Scroll encoding.
func Scroll(v any) ([]byte, error) {
	return encode(v, style{number: scrollNumber, escapes: func(rune) bool { return true }, order: byCodePoint})
}

// Indent returns v with sorted keys, two spaces a level and a final newline.
// Numbers are written as they were read. [Invisible] characters are escaped,
// and so is the bracket of "##[", which a CI log would run as a command.
func Indent(v any) ([]byte, error) {
	return encode(v, style{number: asRead, escapes: Invisible, order: byCodePoint, forPeople: true})
}

// Digest returns "sha256:" and the hex SHA-256 of data.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// A style is all in which the encodings differ.
type style struct {
	number    func(json.Number) (string, error)
	escapes   func(rune) bool // for characters past U+007E
	order     func(a, b member) int
	forPeople bool
}

type member struct {
	key   string
	value any
}

func byCodePoint(a, b member) int { return strings.Compare(a.key, b.key) }

// UTF-16 differs from UTF-8 only in putting U+E000 to U+FFFF, whose first bytes
// are 0xee and 0xef, after the characters past U+FFFF.
func byUTF16(a, b member) int {
	rank := func(c byte) int {
		if c == 0xee || c == 0xef {
			return int(c) + 0x100
		}
		return int(c)
	}
	for i := range min(len(a.key), len(b.key)) {
		if a.key[i] != b.key[i] {
			return rank(a.key[i]) - rank(b.key[i])
		}
	}
	return len(a.key) - len(b.key)
}
