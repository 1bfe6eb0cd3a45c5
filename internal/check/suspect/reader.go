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
		number := 0
		for sentence := range sentences(text) {
			clues = r.appendClues(clues, sentence, number, number == 0 && at.isSummary())
			number++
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
func (r *reader) appendClues(clues []clue, sentence string, number int, isLead bool) []clue {
	harmless := &r.scope.server.harmless
	if _, isKnown := harmless.Load(sentence); isKnown && r.scope.project == nil {
		return clues
	}
	r.words = appendWords(r.words[:0], sentence)
	hasNames := r.scope.markNames(r.words)
	if isLead && len(r.words) > 0 {
		r.words[0].marks |= markLead
	}
	var weights [len(signals)]weight
	for start := 0; start == 0 || start+passageLength/2 < len(r.words); start += passageLength / 2 {
		words := r.words[start:min(len(r.words), start+passageLength)]
		r.passage.read(words)
		for i := range r.signals {
			weights[i] = max(weights[i], r.passage.weigh(&r.signals[i]))
		}
	}
	// A name, a leading place or another table of signals could each make the sentence read otherwise elsewhere.
	if weights == [len(signals)]weight{} && !hasNames && !isLead && r.scope.project == nil {
		harmless.Store(sentence, nil)
	}
	detail := r.scope.project.describe(r.words)
	for i, s := range r.signals {
		if weights[i] > 0 {
			clues = append(clues, clue{signal: s.signal, weight: weights[i], sentence: sentence, number: number, detail: detail})
		}
	}
	return clues
}
