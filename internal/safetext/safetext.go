// Package safetext keeps text from a server or a file from acting on whatever
// displays it.
package safetext

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// Line shows every control, bidirectional and invisible character as an escape.
func Line(text string) string {
	return escape(text, func(r rune) string {
		if i := strings.IndexRune("\n\r\t", r); i >= 0 {
			return `\` + "nrt"[i:i+1]
		}
		return codePoint(r)
	})
}

// Lines is [Line] for text whose line feeds are ssx's own, made safe for a CI log.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return Defuse(strings.Join(lines, "\n"))
}

// JSON escapes the same characters in a JSON text, which keeps its value.
func JSON(text string) string {
	return escape(text, func(r rune) string {
		if r == '\n' {
			return "\n"
		}
		if high, low := utf16.EncodeRune(r); r > 0xffff {
			return codePoint(high) + codePoint(low)
		}
		return codePoint(r)
	})
}

func codePoint(r rune) string {
	if r > 0xffff {
		return fmt.Sprintf(`\U%08x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

func escape(text string, spell func(rune) string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, canon.Invisible) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if canon.Invisible(r) {
			out.WriteString(spell(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

var (
	brackets = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)
	opening  = lazy.Regexp(`(?m)^([ \t]*)::`)
)

// Defuse escapes what a CI runner would take for a workflow command. It is for
// whole outputs, in which one could form from harmless parts. JSON keeps its value.
func Defuse(output string) string {
	if strings.Contains(output, "::") {
		output = opening().ReplaceAllString(output, `$1\u003a:`)
	}
	return brackets.Replace(output)
}
