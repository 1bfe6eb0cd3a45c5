// Package canon reads JSON strictly and writes it in the three encodings of a
// manifest.
//
// # Values
//
// A value is nil, a bool, a string, a [encoding/json.Number] that holds the
// literal as it was read, a []any or a map[string]any.
//
// [Parse] reads RFC 8259 JSON in UTF-8 or UTF-16, with or without a byte order
// mark. It refuses a repeated key, a lone surrogate, a number outside the range
// of a double, and input past [MaxSize] or [MaxDepth].
//
// # JCS
//
// [JCS] is RFC 8785. Input schemas are hashed in it.
//
// # The Matrix Scroll encoding
//
// Surfaces are hashed and manifests are signed in the encoding that [Scroll]
// writes. It has no white space, and keys are sorted by code point.
//
// In a string, the quote, backslash, backspace, form feed, line feed, carriage
// return and tab have their two-character escapes. Every other UTF-16 unit
// outside U+0020 to U+007E is \u and four lower-case hex digits.
//
// A number without a fraction or exponent is an integer and stays exact, with
// -0 as 0. Any other number is a double, written with the fewest digits that
// read back the same. Zero, and a size from 1e-4 up to but excluding 1e16, is a
// decimal with at least one digit after the point. Any other size is d.ddde±XX,
// with at least two digits in the exponent, and no point after a lone digit.
//
// # The encoding of the file
//
// [Indent] writes the file, which is made for people to review. It is UTF-8 and
// ends in a line feed. Keys are sorted by code point, and followed by a colon
// and a space. Each member and item has a line of its own, indented by two
// spaces a level. An empty object is {} and an empty array is [].
//
// Numbers are written as they were read. Strings are written as in the Matrix
// Scroll encoding, with two differences. A character past U+007E is escaped
// only if it is [Invisible], and the bracket of "##[" is escaped too.
package canon
