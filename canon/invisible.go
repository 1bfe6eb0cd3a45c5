package canon

import "unicode"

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
