// Package canon reads JSON strictly and writes it in the three encodings of a
// manifest.
//
// A value is nil, a bool, a string, a [encoding/json.Number] that holds the
// literal as it was read, a []any or a map[string]any.
//
// [JCS] is RFC 8785. Input schemas are hashed in it.
//
// [Scroll] is the Matrix Scroll encoding, in which surfaces are hashed and
// manifests are signed. It has no white space, and keys are sorted by code
// point. In strings, the quote, backslash, backspace, form feed, line feed,
// carriage return and tab have their two-character escapes, and every other
// UTF-16 unit outside U+0020 to U+007E is \u and four lower-case hex digits. A
// number without a fraction or exponent is an integer and stays exact, with -0
// as 0. Any other number is a double, written with the fewest digits that read
// back the same: from 1e-4 up to but excluding 1e16 as a decimal with at least
// one digit after the point, and otherwise as d.ddde±XX with at least two
// exponent digits.
//
// [Indent] is the encoding of the file, made for people to review.
package canon

import "fmt"

// Input past either limit is refused, and no output passes them.
const (
	MaxSize  = 128 << 20 // bytes
	MaxDepth = 200       // nested arrays and objects
)

var (
	errSize  = fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)
	errDepth = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
)
