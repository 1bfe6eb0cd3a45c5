package schema

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// These are the ranges that \s and \S have in ECMA-262. In RE2, only ASCII is space.
const (
	ecmaSpace    = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	ecmaNonSpace = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
)

// notRE2 makes RE2 refuse an expression that it would misread.
const notRE2 = `\9`

var unicodeEscape = lazy.Regexp(`^\\u(?:([0-9a-fA-F]{4})|\{([0-9a-fA-F]{1,6})\})`)

// toRE2 rewrites what ECMA-262 and RE2, which is Go's syntax, spell or mean differently.
func toRE2(source string) string {
	var out strings.Builder
	inClass := false
	for source != "" {
		// The next size bytes of the source become text.
		text, size := source[:1], 1
		switch {
		case text == `\` && len(source) > 1:
			text, size = escapeToRE2(source, inClass)
		case inClass && text == "[": // RE2 might read the start of [:alpha:].
			text = `\[`
		case inClass:
			inClass = text != "]"
		case strings.HasPrefix(source, "[^]"):
			text, size = `[\x00-\x{10ffff}]`, len("[^]")
		case strings.HasPrefix(source, "[]"):
			text, size = `[^\x00-\x{10ffff}]`, len("[]")
		case text == "[":
			inClass = true
		case text == ".":
			text = `[^\n\r\x{2028}\x{2029}]`
		}
		out.WriteString(text)
		source = source[size:]
	}
	return out.String()
}

// escapeToRE2 rewrites the escape that source starts with, which has size bytes.
func escapeToRE2(source string, inClass bool) (text string, size int) {
	if match := unicodeEscape().FindStringSubmatch(source); match != nil {
		code, _ := strconv.ParseUint(match[1]+match[2], 16, 32)
		if utf16.IsSurrogate(rune(code)) {
			return notRE2, len(match[0])
		}
		return fmt.Sprintf(`\x{%x}`, code), len(match[0])
	}
	switch c := source[1]; {
	case c == 's':
		return asClass(ecmaSpace, inClass), 2
	case c == 'S':
		return asClass(ecmaNonSpace, inClass), 2
	case c == 'b' && inClass: // Here it is a backspace.
		return `\x08`, 2
	case '1' <= c && c <= '9': // RE2 might read a backreference as octal.
		return notRE2, 2
	}
	return source[:2], 2
}

func asClass(ranges string, inClass bool) string {
	if inClass {
		return ranges
	}
	return "[" + ranges + "]"
}
