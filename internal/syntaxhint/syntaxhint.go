// Package syntaxhint names the usual causes of a syntax error in a file that a person
// edited or pasted. Parsers say only which character they did not expect.
package syntaxhint

import (
	"bytes"
	"unicode/utf8"
)

const noBreakSpace = '\u00a0'

// At names the mistake at the start of a text, as the end of a message, or returns "".
func At(text []byte) string {
	r, size := utf8.DecodeRune(text)
	switch {
	case r == utf8.RuneError && size == 1:
		return "; the file is not UTF-8, so save it as that"
	case r == noBreakSpace:
		return "; replace the no-break space with a plain one"
	case r == '“' || r == '”':
		return "; replace the curly quotes with straight ones"
	case bytes.HasPrefix(text, []byte("```")):
		return "; remove the Markdown fence"
	case bytes.HasPrefix(text, []byte("//")), bytes.HasPrefix(text, []byte("/*")):
		return "; remove the comment"
	case bytes.HasPrefix(text, []byte("<<<<<<<")):
		return "; resolve the merge conflict"
	case r == ',' && startsWithClosingBracket(text[1:]):
		return "; remove the comma after the last item"
	}
	return ""
}

func startsWithClosingBracket(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.HasPrefix(text, []byte("]")) || bytes.HasPrefix(text, []byte("}"))
}

// Near is [At] for a parser that knows only a line, counted from 1, and may be
// off by one. It also looks at the first line, since a parser can read far past
// a mistake there before it fails.
func Near(text []byte, line int) string {
	number := 0
	for content := range bytes.Lines(text) {
		number++
		if number > line+1 {
			break
		}
		if number > 1 && number < line-1 {
			continue
		}
		if hint := inLine(content); hint != "" {
			return hint
		}
	}
	return ""
}

// inLine names a no-break space anywhere in a line, or a mistake at its start.
func inLine(line []byte) string {
	if i := bytes.IndexRune(line, noBreakSpace); i >= 0 {
		return At(line[i:])
	}
	line = bytes.TrimLeft(line, " ")
	if bytes.HasPrefix(line, []byte("\t")) {
		return "; indent with spaces, not tabs"
	}
	return At(line)
}
