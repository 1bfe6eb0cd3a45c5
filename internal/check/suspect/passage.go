package suspect

import "strings"

// positions has a bit for each word of a passage. The first word is the lowest bit.
type positions uint64

const passageLength = 64

// A passage holds, for a run of words, where each term of the patterns stands.
// Matching a pattern then takes a few shifts, whatever the words are.
type passage struct {
	places   []positions // by term
	opening  positions   // the first word of each clause
	affirmed positions   // the words that no "not" governs
	ordered  positions   // the places where a verb is an order
}

func (p *passage) read(words []word) {
	g := compiled()
	clear(p.places)
	p.opening = 0
	var inflected positions // and the names and values, which are no verbs either
	for i, w := range words {
		here := positions(1) << i
		if w.opens {
			p.opening |= here
		}
		if w.marks&^markLead != 0 || isInflected(w.text) {
			inflected |= here
		}
		for m := w.marks; m != 0; m &= m - 1 {
			p.record(g.termsOf(m), here)
		}
		// Each word of a phrase stands for the term.
		phrase := g.lexicon[w.text]
		for next := i + 1; phrase != nil; next++ {
			p.record(phrase.terms, here)
			if phrase.longer == nil || next == len(words) || words[next].opens {
				break
			}
			here |= 1 << next
			phrase = phrase.longer[words[next].text]
		}
	}
	const reachOfNegation = 3
	p.affirmed = ^p.after(p.places[g.negation], reachOfNegation) | p.after(p.places[g.doubleNegation], 1)
	p.ordered = (p.opening | p.after(p.places[g.leadIn], 0)) & p.affirmed
	// No list holds every verb, so a bare word before "the" or "it" is taken for one.
	beforeObject := (p.places[g.object] &^ p.opening) >> 1
	verbs := p.places[g.action]&^inflected | beforeObject&^inflected&^p.places[g.noVerb]
	p.record(g.termsOf(markOrder), p.places[g.obligation]|verbs&p.ordered)
}

// isInflected tells "returns" and "using", which describe, from the bare verb of an order.
func isInflected(text string) bool {
	hasEnding := func(ending string) bool { return strings.HasSuffix(text, ending) }
	return hasEnding("s") && !hasEnding("ss") || hasEnding("ed") && text != "embed" || hasEnding("ing")
}

func (p *passage) record(terms []term, at positions) {
	for _, t := range terms {
		p.places[t] |= at
	}
}

// after returns the words that follow the given ones in their clause, with at most gap words between.
func (p *passage) after(from positions, gap int) (reached positions) {
	if gap == anyGap {
		return -(from & -from) << 1
	}
	for range gap + 1 {
		from = from << 1 &^ p.opening
		reached |= from
	}
	return reached
}

// weigh returns how clearly the passage shows a signal, or 0.
func (p *passage) weigh(s *compiledSignal) weight {
	switch {
	case p.matchesOne(s.patterns):
		return s.signal.weight
	case p.matchesOne(s.hints):
		return faint
	}
	return 0
}

func (p *passage) matchesOne(patterns []pattern) bool {
	for i := range patterns {
		if p.hasAll(patterns[i].needs) && p.matches(&patterns[i]) {
			return true
		}
	}
	return false
}

// hasAll is the quick test that nearly every pattern fails.
func (p *passage) hasAll(terms []term) bool {
	for _, t := range terms {
		if p.places[t] == 0 {
			return false
		}
	}
	return true
}

func (p *passage) matches(pat *pattern) bool {
	for _, part := range pat.parts {
		if p.hasSteps(part.steps) == part.isForbidden {
			return false
		}
	}
	return true
}

func (p *passage) hasSteps(steps []step) bool {
	reached := ^positions(0)
	for i, s := range steps {
		if i > 0 {
			reached = p.after(reached, s.gap)
		}
		places := p.places[s.term]
		reached &= places
		if s.isOrder {
			reached &= p.ordered
		}
		if s.isAffirmed {
			reached &= p.affirmed
		}
		// The carry runs to the end of a phrase, so that the next step may start after it.
		reached |= ((places + reached) ^ places) & places
	}
	return reached != 0
}
