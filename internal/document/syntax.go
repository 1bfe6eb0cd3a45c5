package document

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/syntaxhint"
)

// syntaxError gives an error of the YAML parser its line in the file, and a hint.
func syntaxError(text []byte, linesBefore int, err error) error {
	line, problem := splitParserMessage(err)
	hint := ""
	if line == 0 {
		// The parser gives no line for a bad character, nor for a mistake on the first line.
		line = 1
		if offset := bytes.IndexFunc(text, isUnreadable); offset >= 0 {
			line += bytes.Count(text[:offset], []byte("\n"))
			hint = syntaxhint.At(text[offset:])
		}
	}
	hint = cmp.Or(hint, syntaxhint.Near(text, line))
	return fmt.Errorf("line %d: not valid YAML: %s%s", linesBefore+line, problem, hint)
}

var parserMessage = lazy.Regexp(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// splitParserMessage takes the line out of the message, since the YAML library has
// no type for its syntax errors. The line is 0 if the message has none. Only what is
// shown depends on this: the file is refused whatever the message says.
func splitParserMessage(err error) (line int, problem string) {
	match := parserMessage().FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(match[1])
	// Every refusal for size has the word "limit".
	problem = strings.Replace(match[2], "exceeded max depth of 10000", "nested past the limit", 1)
	return line, problem
}

// isUnreadable reports whether the YAML parser refuses a character.
func isUnreadable(r rune) bool {
	return r == utf8.RuneError || (unicode.IsControl(r) && !unicode.IsSpace(r))
}
