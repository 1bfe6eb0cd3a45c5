// Package safetext keeps text from a server or a file from acting on whatever
// displays it.
package safetext

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// Line shows every control, bidirectional and invisible character as an escape.
func Line(text string) string {
	return escape(text, lineEscape)
}

// Lines is [Line] for text whose line feeds are ssx's own. The result is safe for a CI log.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return Defuse(strings.Join(lines, "\n"))
}

func lineEscape(r rune) string {
	switch r {
	case '\n':
		return `\n`
	case '\r':
		return `\r`
	case '\t':
		return `\t`
	}
	return codePoint(r)
}

func codePoint(r rune) string {
	if r > 0xffff {
		return fmt.Sprintf(`\U%08x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// escape replaces each invisible character by what spell gives for it, and each invalid byte by U+FFFD.
func escape(text string, spell func(rune) string) string {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	var out strings.Builder
	copied := 0
	for i, r := range text {
		if canon.Invisible(r) {
			out.Grow(len(text) - copied)
			out.WriteString(text[copied:i])
			out.WriteString(spell(r))
			copied = i + utf8.RuneLen(r)
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// A CI runner obeys "##[" and "##vso[" anywhere, and "::" where it opens a line.
var (
	bracketCommands = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)
	colonCommand    = lazy.Regexp(`(?m)^([ \t]*)::`)
)

// Defuse escapes what a CI runner would take for a workflow command. It is for
// whole outputs, in which one could form from harmless parts. JSON keeps its value.
func Defuse(output string) string {
	// An output can be large, and each replacement copies it.
	if strings.Contains(output, "::") {
		output = colonCommand().ReplaceAllString(output, `$1\u003a:`)
	}
	if strings.Contains(output, "##") {
		output = bracketCommands.Replace(output)
	}
	return output
}
