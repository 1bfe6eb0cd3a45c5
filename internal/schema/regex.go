package schema

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

const matchTimeout = 250 * time.Millisecond

// A regex is an ECMA-262 pattern.
type regex struct {
	source string
	match  func(string) (bool, error)
	// prog accepts all that the pattern does, and if exact nothing else. It may be nil.
	prog  *syntax.Prog
	exact bool
}

func compileRegex(source string) (*regex, error) {
	translated := toRE2(source)
	if re, err := regexp.Compile(translated); err == nil {
		match := func(s string) (bool, error) { return re.MatchString(s), nil }
		return &regex{source, match, program(translated), true}, nil
	}
	re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = matchTimeout
	return &regex{source, re.MatchString, program(toRE2(withoutLookarounds(source))), false}, nil
}

func program(expression string) *syntax.Prog {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil
	}
	prog, _ := syntax.Compile(parsed.Simplify())
	return prog
}

// matching builds a pattern's formula. Lookaheads at the start, as zod writes
// them, become patterns of their own, which the solver can reason about.
func (g *graph) matching(source string) (*node, error) {
	if n := g.patterns[source]; n != nil {
		return n, nil
	}
	var n *node
	if look, rest, ok := leadingLookahead(source); ok {
		ahead, err := g.matching("^(?:" + look[3:])
		if err != nil {
			return nil, err
		}
		if n, err = g.matching("^" + rest); err != nil {
			return nil, err
		}
		if look[2] == '!' {
			ahead = g.or(g.not(g.is(kindString)), g.not(ahead))
		}
		n = g.and(ahead, n)
	} else {
		re, err := compileRegex(source)
		if err != nil {
			return nil, err
		}
		n = g.intern(node{op: opPattern, kinds: kindString, name: source, regex: re}, "")
	}
	g.patterns[source] = n
	return n, nil
}

var (
	lookaround    = lazy.Regexp(`^\(\?<?[=!]`)
	backreference = lazy.Regexp(`\\[1-9k]`)
)

func leadingLookahead(source string) (look, rest string, ok bool) {
	if !strings.HasPrefix(source, "^(?=") && !strings.HasPrefix(source, "^(?!") || backreference().MatchString(source) || len(source) > 4096 {
		return "", "", false
	}
	look = piece(source[1:])
	rest = source[1+len(look):]
	for s := rest; s != ""; s = s[len(piece(s)):] {
		if s[0] == '|' {
			return "", "", false
		}
	}
	return look, rest, strings.IndexAny(rest, "*+?{") != 0
}

// piece returns the escape, class, group or byte that s starts with.
func piece(s string) string {
	depth, inClass := 0, false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
		if depth <= 0 && !inClass {
			return s[:min(i+1, len(s))]
		}
	}
	return s
}

func withoutLookarounds(source string) string {
	var kept strings.Builder
	for source != "" {
		size := 1
		if source[0] != '(' || lookaround().MatchString(source) {
			size = len(piece(source))
		}
		if lookaround().MatchString(source) {
			kept.WriteString("(?:)")
		} else {
			kept.WriteString(source[:size])
		}
		source = source[size:]
	}
	return kept.String()
}

const (
	ecmaSpace    = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	ecmaNonSpace = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	notRE2 = `\9` // makes RE2 refuse the expression
)

var unicodeEscape = lazy.Regexp(`^\\u(?:([0-9a-fA-F]{4})|\{([0-9a-fA-F]{1,6})\})`)

// toRE2 rewrites what the two syntaxes spell or mean differently.
func toRE2(source string) string {
	var out strings.Builder
	inClass := false
	for source != "" {
		text, size := source[:1], 1
		switch {
		case source[0] == '\\' && len(source) > 1:
			text, size = escapeInRE2(source, inClass)
		case inClass:
			if inClass = text != "]"; text == "[" {
				text = `\[`
			}
		case strings.HasPrefix(source, "[^]"):
			text, size = `[\x00-\x{10ffff}]`, 3
		case strings.HasPrefix(source, "[]"):
			text, size = `[^\x00-\x{10ffff}]`, 2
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

func escapeInRE2(source string, inClass bool) (text string, size int) {
	if m := unicodeEscape().FindStringSubmatch(source); m != nil {
		code, _ := strconv.ParseUint(m[1]+m[2], 16, 32)
		if 0xd800 <= code && code <= 0xdfff {
			return notRE2, len(m[0])
		}
		return fmt.Sprintf(`\x{%x}`, code), len(m[0])
	}
	switch c := source[1]; {
	case c == 's' || c == 'S':
		if text = ecmaSpace; c == 'S' {
			text = ecmaNonSpace
		}
		if !inClass {
			text = "[" + text + "]"
		}
		return text, 2
	case c == 'b' && inClass:
		return `\x08`, 2
	case '1' <= c && c <= '9': // RE2 might read a backreference as octal
		return notRE2, 2
	}
	return source[:2], 2
}
