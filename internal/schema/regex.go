package schema

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

const (
	matchTimeout    = 250 * time.Millisecond // for the engine that backtracks
	maxSplitPattern = 4096                   // bytes of a pattern whose lookaheads are split off
)

var (
	lookaroundStart = lazy.Regexp(`^\(\?<?[=!]`)
	backreference   = lazy.Regexp(`\\[1-9k]`)
)

// A regex is an ECMA-262 pattern.
type regex struct {
	source string
	match  func(string) (bool, error)

	// The automaton runs program, which may be nil. It accepts all that the
	// pattern does and, if exact, nothing else.
	program *syntax.Prog
	exact   bool
}

// compileRegex prefers Go's engine, which takes linear time. Lookarounds and
// backreferences need one that backtracks.
func compileRegex(source string) (*regex, error) {
	translated := toRE2(source)
	if linear, err := regexp.Compile(translated); err == nil {
		match := func(text string) (bool, error) { return linear.MatchString(text), nil }
		return &regex{source: source, match: match, program: compileProgram(translated), exact: true}, nil
	}
	backtracking, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	backtracking.MatchTimeout = matchTimeout
	looser := compileProgram(toRE2(withoutLookarounds(source)))
	return &regex{source: source, match: backtracking.MatchString, program: looser}, nil
}

// compileProgram returns nil for an expression that is not RE2.
func compileProgram(expression string) *syntax.Prog {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil
	}
	program, _ := syntax.Compile(parsed.Simplify())
	return program
}

// String is part of the validator's interface for patterns.
func (r *regex) String() string {
	return r.source
}

// MatchString is part of the validator's interface for patterns.
func (r *regex) MatchString(text string) bool {
	matched, _ := r.match(text) // The solver has already given up on a match that times out.
	return matched
}

// pattern returns the formula of a pattern, and compiles each only once.
func (g *graph) pattern(source string) (*node, error) {
	if known := g.patterns[source]; known != nil {
		return known, nil
	}
	formula, err := g.newPattern(source)
	if err != nil {
		return nil, err
	}
	g.patterns[source] = formula
	return formula, nil
}

func (g *graph) newPattern(source string) (*node, error) {
	if lookahead, rest, ok := cutLeadingLookahead(source); ok {
		return g.patternWithLookahead(lookahead, rest)
	}
	re, err := compileRegex(source)
	if err != nil {
		return nil, err
	}
	return g.intern(node{op: opPattern, appliesTo: kindString, name: source, regex: re}), nil
}

// patternWithLookahead makes a lookahead at the start, as zod writes them, a
// pattern of its own, which the solver can reason about.
func (g *graph) patternWithLookahead(lookahead, rest string) (*node, error) {
	ahead, err := g.pattern("^(?:" + lookahead[len("(?="):])
	if err != nil {
		return nil, err
	}
	remainder, err := g.pattern("^" + rest)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(lookahead, "(?!") {
		// Like any pattern, it must hold for values that are not strings.
		ahead = g.or(g.not(g.is(kindString)), g.not(ahead))
	}
	return g.and(ahead, remainder), nil
}

// cutLeadingLookahead splits ^(?=a)b into (?=a) and b, if each keeps its meaning apart from the other.
func cutLeadingLookahead(source string) (lookahead, rest string, ok bool) {
	if !strings.HasPrefix(source, "^(?=") && !strings.HasPrefix(source, "^(?!") {
		return "", "", false
	}
	if len(source) > maxSplitPattern || backreference().MatchString(source) {
		return "", "", false
	}
	lookahead = firstPiece(source[1:])
	rest = source[1+len(lookahead):]
	quantified := strings.IndexAny(rest, "*+?{") == 0
	if quantified || hasAlternatives(rest) {
		return "", "", false
	}
	return lookahead, rest, true
}

// hasAlternatives reports whether a pattern has a | outside all groups.
func hasAlternatives(source string) bool {
	for source != "" {
		if source[0] == '|' {
			return true
		}
		source = source[len(firstPiece(source)):]
	}
	return false
}

// firstPiece returns the escape, class, group or byte that a pattern starts with.
func firstPiece(source string) string {
	depth := 0
	inClass := false
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case inClass:
			inClass = c != ']'
		case c == '[':
			inClass = true
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
		if depth <= 0 && !inClass {
			return source[:min(i+1, len(source))]
		}
	}
	return source
}

// withoutLookarounds puts an empty group for each, so the pattern matches at least what it did.
func withoutLookarounds(source string) string {
	var kept strings.Builder
	for source != "" {
		var piece string
		switch {
		case lookaroundStart().MatchString(source):
			piece = firstPiece(source)
			kept.WriteString("(?:)")
		case source[0] == '(': // The group is entered, since a lookaround may be inside.
			piece = "("
			kept.WriteString(piece)
		default:
			piece = firstPiece(source)
			kept.WriteString(piece)
		}
		source = source[len(piece):]
	}
	return kept.String()
}
