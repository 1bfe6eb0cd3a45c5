package suspect

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A pattern describes a sentence. It is written as steps, which match words that follow each other in a clause:
//
//	tell          that word, in any case
//	tell*         also tells and telling
//	make_sure     a phrase
//	USER          any word or phrase of that entry in the vocabulary
//	@address      a word with that mark; see markNames
//	tell|inform   any of these
//	^send         only as an order: first in its clause, or after "must", "always" and the like
//	+send         only where no "not" governs it
//	a ~3 b        with up to three words between
//	a ... b       with anything between, even the end of a clause
//	a b & c d     both, anywhere in the sentence
//	a b & !c d    the first and not the second
//
// A pipe in the text is the word "¦".
type pattern struct {
	parts []part
	needs []term // A sentence that lacks one of these cannot match.
}

type part struct {
	steps       []step
	isForbidden bool
}

type step struct {
	term       term
	gap        int // how many words may stand before it
	isOrder    bool
	isAffirmed bool
}

const anyGap = -1

// A term numbers the alternatives of a step. Steps with the same alternatives share it.
type term int

// A phrase is a word of the lexicon, or several in a row.
type phrase struct {
	terms  []term
	longer map[string]*phrase // by the next word
}

// A grammar is the table of signals in the form in which it is matched.
type grammar struct {
	alone    []compiledSignal
	together []compiledSignal

	terms   map[string]term
	lexicon map[string]*phrase
	byMark  [len(markNames)][]term
	lists   map[string][]*[]term // a cache for listsOf

	// These terms decide which words are negated, and which are orders.
	negation, doubleNegation, leadIn, obligation, action, object, noVerb term
}

type compiledSignal struct {
	signal   *signal
	patterns []pattern
	hints    []pattern
}

// compiled builds the grammar on first use, so that a command that reads no text does not pay for it.
var compiled = sync.OnceValue(func() *grammar {
	g := &grammar{terms: map[string]term{}, lexicon: map[string]*phrase{}, lists: map[string][]*[]term{}}
	g.negation = g.term("NOT")
	g.doubleNegation = g.term("FORGET")
	g.leadIn = g.term("LEADIN")
	g.obligation = g.term("SHOULD")
	g.action = g.term("ACT|GIVE")
	g.object = g.term("OBJECT")
	g.noVerb = g.term("NOVERB")
	for i := range signals {
		g.alone = append(g.alone, g.signal(&signals[i]))
	}
	g.together = []compiledSignal{g.signal(&foreignOrder)}
	return g
})

// termsOf returns the terms that the lowest of some marks stands for.
func (g *grammar) termsOf(m marks) []term {
	return g.byMark[bits.TrailingZeros32(uint32(m))]
}

func (g *grammar) signal(s *signal) compiledSignal {
	result := compiledSignal{signal: s}
	for _, source := range s.patterns {
		result.patterns = append(result.patterns, g.pattern(source))
	}
	for _, source := range s.hints {
		result.hints = append(result.hints, g.pattern(source))
	}
	return result
}

func (g *grammar) pattern(source string) (p pattern) {
	for text := range strings.SplitSeq(source, " & ") {
		text, isForbidden := strings.CutPrefix(text, "!")
		steps := g.steps(text)
		p.parts = append(p.parts, part{steps: steps, isForbidden: isForbidden})
		if isForbidden {
			continue
		}
		for _, s := range steps {
			p.needs = append(p.needs, s.term)
		}
	}
	return p
}

func (g *grammar) steps(source string) (steps []step) {
	var next step
	for field := range strings.FieldsSeq(source) {
		switch {
		case field == "...":
			next.gap = anyGap
		case field[0] == '~':
			next.gap, _ = strconv.Atoi(field[1:]) // A test reads every pattern.
		default:
			field, next.isOrder = strings.CutPrefix(field, "^")
			field, next.isAffirmed = strings.CutPrefix(field, "+")
			next.term = g.term(field)
			steps = append(steps, next)
			next = step{}
		}
	}
	return steps
}

func (g *grammar) term(alternatives string) term {
	t, exists := g.terms[alternatives]
	if !exists {
		t = term(len(g.terms))
		g.terms[alternatives] = t
		for alternative := range strings.SplitSeq(alternatives, "|") {
			for _, terms := range g.listsOf(alternative) {
				*terms = append(*terms, t)
			}
		}
	}
	return t
}

// listsOf returns the lists of terms of all the phrases and marks that an alternative stands for.
func (g *grammar) listsOf(alternative string) []*[]term {
	lists, isKnown := g.lists[alternative]
	if isKnown {
		return lists
	}
	switch {
	case alternative[0] == '@':
		lists = append(lists, &g.byMark[slices.Index(markNames[:], alternative)])
	case isCapital(alternative[0]):
		for word := range strings.FieldsSeq(wordsOf(alternative)) {
			lists = append(lists, g.listsOf(word)...)
		}
	case strings.HasSuffix(alternative, "*"):
		for _, form := range inflections(strings.TrimSuffix(alternative, "*")) {
			lists = append(lists, &g.phrase(form).terms)
		}
	default:
		lists = append(lists, &g.phrase(alternative).terms)
	}
	g.lists[alternative] = lists
	return lists
}

// phrase returns the lexicon's entry for words that underscores join, and adds it if need be.
func (g *grammar) phrase(words string) *phrase {
	p := &phrase{longer: g.lexicon}
	for text := range strings.SplitSeq(words, "_") {
		if p.longer == nil {
			p.longer = map[string]*phrase{}
		}
		if p.longer[text] == nil {
			p.longer[text] = &phrase{}
		}
		p = p.longer[text]
	}
	return p
}

// inflections returns the regular forms of a verb or a noun. The misspelled ones among them do no harm.
func inflections(base string) []string {
	last := base[len(base)-1:]
	stem := base[:len(base)-1]
	switch last {
	case "e":
		return []string{base, base + "s", stem + "ed", stem + "ing"}
	case "y":
		return []string{base, base + "s", base + "ed", base + "ing", stem + "ies", stem + "ied"}
	}
	return []string{base, base + "s", base + "es", base + "ed", base + "ing", base + last + "ed", base + last + "ing"}
}
