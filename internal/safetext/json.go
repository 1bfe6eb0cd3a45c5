package safetext

import (
	"encoding/json"
	"strings"
	"unicode/utf16"
)

// JSON escapes in a JSON text the characters that [Line] escapes. The text keeps its value.
func JSON(text string) string {
	return escape(text, jsonEscape)
}

func jsonEscape(r rune) string {
	switch {
	case r == '\n':
		// In JSON a bare line feed can only be layout.
		return "\n"
	case r > 0xffff:
		high, low := utf16.EncodeRune(r)
		return codePoint(high) + codePoint(low)
	}
	return codePoint(r)
}

// Document writes a value as indented JSON that is safe to print as a whole output.
func Document(value any) string {
	return Defuse(encode(value, "  "))
}

// Compact writes a value as JSON on one line, with no line feed after it.
func Compact(value any) string {
	return strings.TrimSuffix(encode(value, ""), "\n")
}

// encode leaves <, > and & as they are, because people read this JSON too.
func encode(value any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		// The values are ssx's own types or parsed JSON, so this is a fault in
		// ssx. It must not pass for an empty report.
		panic(err)
	}
	return JSON(out.String())
}
