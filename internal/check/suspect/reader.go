package suspect

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A reader matches the strings of one definition against signals.
type reader struct {
	scope   *scope
	signals []compiledSignal
	words   []word
	passage passage
}

// readers lets the definitions of a large surface share their buffers.
var readers = sync.Pool{New: func() any {
	return &reader{passage: passage{places: make([]positions, len(compiled().terms))}}
}}

func newReader(s *scope, signals []compiledSignal) *reader {
	r := readers.Get().(*reader)
	r.scope = s
	r.signals = signals
	return r
}

func (r *reader) release() {
	r.scope = nil
	readers.Put(r)
}

// spotsIn returns every string of a value that shows a signal, however weak.
func (r *reader) spotsIn(v any) (spots []Spot) {
	eachString(v, func(text string, at path) {
		if isTooShort(text) {
			return
		}
		var clues []clue
		for sentence := range sentences(text) {
			clues = r.appendClues(clues, sentence)
		}
		if len(clues) > 0 {
			spots = append(spots, Spot{Path: at.pointer(), Text: text, clues: clues})
		}
	})
	slices.SortFunc(spots, func(a, b Spot) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Text, b.Text))
	})
	return spots
}

// isTooShort passes over most keys and values, which cannot hold an order.
func isTooShort(text string) bool {
	const shortestTag, shortestSentence, shortestName = 5, 12, 21
	switch {
	case len(text) < shortestTag:
		return true
	case len(text) >= shortestName || text[0] == '<' || text[0] == '[':
		return false
	}
	return len(text) < shortestSentence || !strings.Contains(text, " ")
}

// appendClues adds a clue for each signal that a sentence shows.
// A long sentence is read in passages that overlap by half.
func (r *reader) appendClues(clues []clue, sentence string) []clue {
	r.words = appendWords(r.words[:0], sentence)
	r.scope.markNames(r.words)
	var shown uint64 // It has a bit for each signal.
	for words := r.words; ; words = words[passageLength/2:] {
		first := words[:min(len(words), passageLength)]
		r.passage.read(first)
		for i, s := range r.signals {
			if shown&(1<<i) == 0 && r.passage.matchesOne(s.patterns) {
				shown |= 1 << i
				clues = append(clues, clue{signal: s.signal, sentence: sentence, detail: r.scope.project.describe(first)})
			}
		}
		if len(words) <= passageLength {
			return clues
		}
	}
}
