package report

import (
	"strings"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

// contextCharacters is about how much kept text is shown on each side of a change.
const contextCharacters = 40

// textLines shows how a text changed. Of a text with several lines it shows the passages that did.
func (p *printer) textLines(before, after, owner string) []line {
	if max(len(before), len(after)) <= shortValue {
		return oldAndNewLines(compareWords(safetext.Compact(before), safetext.Compact(after)))
	}
	oldLines := unindented(before)
	newLines := unindented(after)
	if p.style.Full || oldLines == newLines {
		return passageLines(before, after, p.style)
	}
	var lines []line
	for _, change := range compareLines(oldLines, newLines) {
		first, repeated := p.shown.firstOwner(node{facts: change.removed, description: change.inserted}, "", owner)
		if repeated {
			lines = append(lines, marked("  ", faint.of("(one passage changed as it did in "+first+")")))
		} else {
			lines = append(lines, changedLines(change, p.style)...)
		}
	}
	return lines
}

// changedLines shows a run of changed lines. If there are as many as before, each is compared with its own.
func changedLines(change piece, style Style) []line {
	gone := strings.TrimSuffix(change.removed, "\n")
	come := strings.TrimSuffix(change.inserted, "\n")
	if change.kept != "" && gone == "" && come != "" {
		return append([]line{contextLine(change.kept)}, passageLines("", come, style)...)
	}
	oldLines := strings.Split(gone, "\n")
	newLines := strings.Split(come, "\n")
	if len(oldLines) != len(newLines) || !areAlike(compareWords(gone, come)) {
		return wholeLines(gone, come, style)
	}
	var lines []line
	for i := range oldLines {
		lines = append(lines, passageLines(oldLines[i], newLines[i], style)...)
	}
	return lines
}

// unindented returns a text without its blank lines and the spaces around the others. It ends every line.
func unindented(text string) string {
	var out strings.Builder
	for part := range strings.Lines(text) {
		out.WriteString(phrase("", strings.Trim(part, " \t\n"), "\n"))
	}
	return out.String()
}

// contextLine shows the last of some kept lines, to say where new ones go.
func contextLine(kept string) line {
	kept = strings.TrimSuffix(kept, "\n")
	last := kept[strings.LastIndexByte(kept, '\n')+1:]
	return marked("  ", faint.escape(clip(last, 2*contextCharacters)))
}

// passageLines marks the changed words in place, unless the passage is mostly new. Then it reads better whole.
func passageLines(before, after string, style Style) []line {
	pieces := compareWords(before, after)
	if areAlike(pieces) {
		return inPlaceLines(pieces, style)
	}
	return wholeLines(before, after, style)
}

// wholeLines shows the start of the old text, and all of the new.
func wholeLines(before, after string, style Style) []line {
	gone := splitLines(removed.of("- "), removed.of(before))
	come := splitLines(inserted.of("+ "), inserted.of(after))
	return append(shortened(gone, maxRemovedLines, 0, style), come...)
}

// areAlike reports whether two texts share most of the shorter one.
func areAlike(pieces []piece) bool {
	var kept, gone, come int
	for _, p := range pieces {
		kept += len(p.kept)
		gone += len(p.removed)
		come += len(p.inserted)
	}
	return kept > 0 && kept >= min(gone, come)
}

// inPlaceLines shows each change among its neighbouring words. A long run of
// kept text is left out, and the change after it starts a new line.
func inPlaceLines(pieces []piece, style Style) []line {
	gutter := faint.of("~ ")
	var lines []line
	var spans []span
	isShortened := false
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
		isShortened = isShortened || long
		spans = append(spans, changeSpans(p)...)
	}
	if isShortened && style.Advice.Full != "" {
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
