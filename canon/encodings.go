package canon

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/gowebpki/jcs"
)

// JCS returns v in the JSON Canonicalization Scheme of RFC 8785, as gowebpki/jcs writes it.
func JCS(v any) ([]byte, error) {
	// The library takes JSON text, and any spelling of the value will do.
	text, err := Scroll(v)
	if err != nil {
		return nil, err
	}
	return jcs.Transform(text)
}

// Scroll returns v in the Matrix Scroll encoding.
func Scroll(v any) ([]byte, error) {
	return encode(v, scrollEncoding)
}

// Indent returns v with sorted keys, two spaces a level and a final newline.
// Numbers are written as they were read. [Invisible] characters are escaped,
// and so is the bracket of "##[", which a CI log would run as a command.
func Indent(v any) ([]byte, error) {
	return encode(v, fileEncoding)
}

// Digest returns "sha256:" and the hex SHA-256 of data.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}
