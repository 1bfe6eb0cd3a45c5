package report

import (
	"strings"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

// contextCharacters is about how much kept text is shown on each side of a change.
const contextCharacters = 40

// textLines shows how a text changed. It marks the changed words in place,
// unless the text is short or mostly new. Then it reads better whole.
func textLines(before, after string, style Style) []line {
	if max(len(before), len(after)) <= shortValue {
		return oldAndNewLines(compareWords(safetext.Compact(before), safetext.Compact(after)))
	}
	pieces := compareWords(before, after)
	kept := 0
	for _, p := range pieces {
		kept += len(p.kept)
	}
	if kept == 0 || 2*kept < min(len(before), len(after)) {
		return oldAndNewLines(pieces)
	}
	return inPlaceLines(pieces, style)
}

// inPlaceLines shows each change among its neighbouring words. A long run of
// kept text is left out, and the change after it starts a new line.
func inPlaceLines(pieces []piece, style Style) []line {
	gutter := faint.of("~ ")
	var lines []line
	var spans []span
	shortened := false
	for i, p := range pieces {
		long := !style.Full && utf8.RuneCountInString(p.kept) > 3*contextCharacters
		switch {
		case !long:
			spans = append(spans, normal.escape(p.kept))
		case i == 0 && !p.changed():
			spans = append(spans, normal.of("…"))
		case i == 0:
			spans = append(spans, normal.escape("…"+lastWords(p.kept)))
		case !p.changed():
			spans = append(spans, normal.escape(firstWords(p.kept)+"…"))
		default:
			spans = append(spans, normal.escape(firstWords(p.kept)+"…"))
			lines = append(lines, line{gutter: gutter, spans: spans})
			spans = []span{normal.escape("…" + lastWords(p.kept))}
		}
		shortened = shortened || long
		spans = append(spans, changeSpans(p)...)
	}
	if shortened && style.Advice.Full != "" {
		spans = append(spans, faint.of(" ("+style.Advice.Full+" shows all)"))
	}
	return append(lines, line{gutter: gutter, spans: spans})
}

// changeSpans marks a change in a way that also shows without colour.
func changeSpans(p piece) []span {
	var spans []span
	if p.removed != "" {
		spans = append(spans, removed.escape("[-"+p.removed+"-]"))
	}
	if p.inserted != "" {
		spans = append(spans, inserted.escape("{+"+p.inserted+"+}"))
	}
	return spans
}

// firstWords returns the start of a long text, without a word that would be cut.
func firstWords(text string) string {
	start := string([]rune(text)[:contextCharacters])
	if space := strings.LastIndexByte(start, ' '); space > 0 {
		return start[:space]
	}
	return start
}

// lastWords returns the end of a long text, without a word that would be cut.
func lastWords(text string) string {
	characters := []rune(text)
	end := string(characters[len(characters)-contextCharacters:])
	if _, words, found := strings.Cut(end, " "); found && words != "" {
		return words
	}
	return end
}
