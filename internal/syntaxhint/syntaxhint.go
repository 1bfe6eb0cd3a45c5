// Package syntaxhint names the usual causes of a syntax error in a file that a person
// edited or pasted. Parsers say only which character they did not expect.
package syntaxhint

import (
	"bytes"
	"unicode/utf8"
)

// At names the slip that opens a text, as the end of a message, or returns "".
func At(text []byte) string {
	switch r, size := utf8.DecodeRune(text); {
	case r == utf8.RuneError && size == 1:
		return "; the file is not UTF-8, so save it as that"
	case r == '\u00a0':
		return "; replace the no-break space with a plain one"
	case r == '“' || r == '”':
		return "; replace the curly quotes with straight ones"
	case bytes.HasPrefix(text, []byte("```")):
		return "; remove the Markdown fence"
	case bytes.HasPrefix(text, []byte("//")), bytes.HasPrefix(text, []byte("/*")):
		return "; remove the comment"
	case r == ',' && bytes.IndexAny(bytes.TrimSpace(text[1:]), "]}") == 0:
		return "; remove the comma after the last item"
	}
	return ""
}

// Near is [At] for a parser that knows only a line, from 1, and may be off by
// one. It also looks at the first, where a slip can go unnoticed for long.
func Near(text []byte, line int) string {
	number := 0
	for content := range bytes.Lines(text) {
		if number++; number > 1 && number < line-1 || number > line+1 {
			continue
		}
		if i := bytes.IndexRune(content, '\u00a0'); i >= 0 {
			return At(content[i:])
		}
		if start := bytes.TrimLeft(content, " "); bytes.HasPrefix(start, []byte("\t")) {
			return "; indent with spaces, not tabs"
		} else if cause := At(start); cause != "" {
			return cause
		}
	}
	return ""
}
