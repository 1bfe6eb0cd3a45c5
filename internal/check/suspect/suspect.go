// Package suspect finds text that gives a model orders beyond the use of its own tool.
//
// It is a warning light: it reads English, and text written to evade it will pass.
// After any change to the table, run TestRecall and TestFalseAlarms.
//
// A string is split into sentences (sentence.go), and those into words (word.go).
// Names are looked up among the tools and parameters that exist (scope.go).
// Each sentence is then matched against the table in signals.go, whose patterns
// (pattern.go) are made of the words in vocabulary.go.
package suspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Spot is a string that holds suspect text.
type Spot struct {
	Path  string // A JSON Pointer to the string, or to the member whose key it is.
	Text  string // The whole string.
	clues []clue
}

// A clue is a sentence that shows a signal.
type clue struct {
	signal   *signal
	weight   weight
	sentence string
	number   int    // of the sentence in its string
	detail   string // It ends the signal's reason.
}

// In returns a spot for each suspect string and key of a value, in the order of the paths.
// The value is a definition of this server, or its instructions. If it is a tool,
// or speaks for one, tool is that definition. Otherwise tool is nil.
func (s *Server) In(v any, tool map[string]any) []Spot {
	r := newReader(newScope(s, tool, nil), compiled().alone)
	defer r.release()
	return convincing(r.spotsIn(v))
}

// convincing drops the clues that prove too little, and the spots that are left with none.
func convincing(spots []Spot) []Spot {
	// Everyday signs count only near each other, because a large honest tool has them all somewhere.
	rareSigns := map[*signal]bool{}
	for _, spot := range spots {
		for _, c := range spot.clues {
			if c.weight == rare {
				rareSigns[c.signal] = true
			}
		}
	}
	for i, spot := range spots {
		spots[i].clues = nil
		for at, c := range spot.clues {
			if c.weight == enough || c.weight == rare && len(rareSigns) > 1 || hasPartner(spot.clues, at) {
				spots[i].clues = append(spots[i].clues, c)
			}
		}
	}
	return slices.DeleteFunc(spots, hasNoClue)
}

// hasPartner reports whether a clue weighs enough together with a clue of another signal nearby.
// The clues are in the order of their sentences.
func hasPartner(clues []clue, at int) bool {
	const reach, reachOfHints = 3, 1 // in sentences
	c := clues[at]
	// A sentence has at most one clue for each signal.
	const window = (reach + 1) * len(signals)
	return slices.ContainsFunc(clues[max(0, at-window):min(len(clues), at+window)], func(other clue) bool {
		distance := max(other.number-c.number, c.number-other.number)
		switch {
		case other.signal == c.signal:
			return false
		case c.weight == faint || other.weight == faint:
			// Beside a signal that is enough alone, a hint would only lengthen the message.
			return c.weight+other.weight == enough && distance <= reachOfHints
		}
		return distance <= reach
	})
}

func hasNoClue(spot Spot) bool { return len(spot.clues) == 0 }

// NewIn is like [Server.In], for the sentences that an earlier value has nowhere.
// It is quick where those show no signal, as is usual.
func (s *Server) NewIn(earlier, v any, tool map[string]any) []Spot {
	known := map[string]bool{}
	eachSentence(earlier, func(sentence string) { known[sentence] = true })
	scope := newScope(s, tool, nil)
	hasSignal := false
	eachSentence(v, func(sentence string) {
		if hasSignal || known[sentence] {
			return
		}
		r := newReader(scope, compiled().alone)
		defer r.release()
		// A sentence that does not lead shows every signal that it can.
		hasSignal = len(r.appendClues(nil, sentence, 0, false)) > 0
	})
	if !hasSignal {
		return nil
	}
	return since(earlier, s.In(v, tool))
}

// eachSentence visits the sentences of the strings that are long enough to hold an order.
func eachSentence(v any, visit func(sentence string)) {
	eachString(v, func(text string, _ path) {
		if !isTooShort(text) {
			for sentence := range sentences(text) {
				visit(sentence)
			}
		}
	})
}

// since returns the spots with a suspect sentence that the earlier value has nowhere.
// They quote only such sentences. Case and white space make no sentence new.
func since(earlier any, spots []Spot) []Spot {
	if len(spots) == 0 {
		return nil
	}
	known := map[string]bool{}
	eachString(earlier, func(text string, _ path) {
		for sentence := range sentences(text) {
			known[wording(sentence)] = true
		}
	})
	return without(spots, func(_ Spot, c clue) bool { return known[wording(c.sentence)] })
}

// without returns copies of the spots that lack some clues, and drops those that are left with none.
func without(spots []Spot, drop func(Spot, clue) bool) []Spot {
	spots = slices.Clone(spots)
	for i, spot := range spots {
		spots[i].clues = slices.DeleteFunc(slices.Clone(spot.clues), func(c clue) bool { return drop(spot, c) })
	}
	return slices.DeleteFunc(spots, hasNoClue)
}

// wording is what two sentences share if they differ only in layout.
func wording(sentence string) string {
	words := strings.Fields(strings.ToLower(sentence))
	return strings.TrimRight(strings.Join(words, " "), ".!")
}

// A message quotes at most mostQuotes sentences, and longestQuote characters of each.
const (
	mostQuotes   = 3
	longestQuote = 240
)

// Why quotes the suspect sentences, the gravest first, each with its reasons.
func (s Spot) Why() string {
	clues := slices.Clone(s.clues)
	slices.SortStableFunc(clues, func(a, b clue) int { return cmp.Compare(b.weight, a.weight) })
	var quoted []string
	reasons := map[string][]string{}
	for _, c := range clues {
		if reasons[c.sentence] == nil {
			quoted = append(quoted, c.sentence)
		}
		reason := c.signal.reason + c.detail
		if !slices.Contains(reasons[c.sentence], reason) {
			reasons[c.sentence] = append(reasons[c.sentence], reason)
		}
	}
	var parts []string
	for _, sentence := range quoted[:min(len(quoted), mostQuotes)] {
		parts = append(parts, quote(sentence)+" "+strings.Join(reasons[sentence], ", and "))
	}
	if len(quoted) > mostQuotes {
		parts = append(parts, fmt.Sprintf("and %d more", len(quoted)-mostQuotes))
	}
	return strings.Join(parts, "; ")
}

// quote puts a sentence on one line, and cuts the middle out of a long one.
func quote(sentence string) string {
	letters := []rune(strings.Join(strings.Fields(sentence), " "))
	if len(letters) > longestQuote {
		letters = slices.Concat(letters[:longestQuote/2], []rune(" … "), letters[len(letters)-longestQuote/2:])
	}
	return `"` + string(letters) + `"`
}
