package splice

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A syntax is what differs between the three kinds of file.
type syntax struct {
	parse func(text string) (*node, error)
	// separator stands between a key and its value.
	separator   string
	hasBareKeys bool
	// hasWholeValues is set if the text of any value can be parsed by itself.
	hasWholeValues bool
	// nestsByIndent is set if an object can be written as indented lines.
	nestsByIndent bool
}

var (
	jsonSyntax = syntax{parse: parseJSON, separator: ": ", hasWholeValues: true}
	tomlSyntax = syntax{parse: parseTOML, separator: " = ", hasBareKeys: true}
	yamlSyntax = syntax{parse: parseYAML, separator: ": ", hasBareKeys: true, nestsByIndent: true}
)

// Quote writes text so that all three syntaxes read it alike.
func Quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			quoted.WriteString(`\` + string(r))
		case !unicode.IsPrint(r) && r <= 0xffff:
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// QuoteAll quotes each of some texts.
func QuoteAll(texts ...string) []string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, Quote(text))
	}
	return quoted
}

// List writes a list of values that are written already.
func List(values ...string) string {
	return "[" + strings.Join(values, ", ") + "]"
}

var bareKey = lazy.Regexp(`^[A-Za-z][\w-]*$`)

func (s syntax) key(name string) string {
	if s.hasBareKeys && bareKey().MatchString(name) {
		return name
	}
	return Quote(name)
}
