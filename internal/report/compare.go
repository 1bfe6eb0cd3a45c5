package report

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A piece is a run of kept text and the change that follows it. A list of pieces holds both texts whole.
type piece struct {
	kept, removed, inserted string
}

func (p piece) changed() bool {
	return p.removed != "" || p.inserted != ""
}

// compare finds the changes between two texts that are split into parts. Its last piece has no change.
func compare(before, after []string) []piece {
	var pieces []piece
	done := 0
	// The library bounds its search, so even texts with nothing in common give few pieces.
	for _, change := range lcs.DiffLines(before, after) {
		pieces = append(pieces, piece{
			kept:     strings.Join(before[done:change.Start], ""),
			removed:  strings.Join(before[change.Start:change.End], ""),
			inserted: strings.Join(after[change.ReplStart:change.ReplEnd], ""),
		})
		done = change.End
	}
	return append(pieces, piece{kept: strings.Join(before[done:], "")})
}

func compareLines(before, after string) []piece {
	return compare(slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after)))
}

// compareWords joins changes that only a few kept bytes separate, because
// people read a rewritten phrase as one change.
func compareWords(before, after string) []piece {
	const maxGap = 5
	var pieces []piece
	for _, p := range compare(splitWords(before), splitWords(after)) {
		if len(pieces) == 0 || !p.changed() || len(p.kept) > maxGap {
			pieces = append(pieces, p)
			continue
		}
		last := &pieces[len(pieces)-1]
		last.removed += p.kept + p.removed
		last.inserted += p.kept + p.inserted
	}
	return pieces
}

// splitWords splits a text into words, runs of spaces and single other characters.
func splitWords(text string) []string {
	// A text can have millions of words, and growing the list would take several times its size.
	count := 0
	for rest := text; rest != ""; rest = rest[wordLength(rest):] {
		count++
	}
	words := make([]string, count)
	for i := range words {
		words[i] = text[:wordLength(text)]
		text = text[len(words[i]):]
	}
	return words
}

// wordLength returns the bytes in the first word of a text.
func wordLength(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
		// These scripts have no spaces, so they are compared by character.
		return size
	case isWordCharacter(first):
		return len(text) - len(strings.TrimLeftFunc(text, isWordCharacter))
	case isSpace(first):
		return len(text) - len(strings.TrimLeftFunc(text, isSpace))
	}
	return size
}

func isWordCharacter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || r == '_'
}

func isSpace(r rune) bool {
	return strings.ContainsRune(" \t\n\f\r", r)
}
