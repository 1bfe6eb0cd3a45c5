package report

import (
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// How much of a value is shown, unless the style asks for all. What is new matters more than what is gone.
const (
	maxInsertedLines = 40
	maxRemovedLines  = 10
	contextLines     = 2
	maxWitnessBytes  = 300
)

// detail shows a group's values and its witness.
func detail(g group, style Style) []line {
	f := g[0]
	if f.Rule == finding.ClientDiffers {
		return nil // Its value is a digest, which tells a person nothing.
	}
	lines := valueLines(f, style)
	if f.Witness != nil {
		lines = append(lines, marked("! ", notable.of(witness(f, style))))
	}
	if len(lines) > 0 && f.Path != "" && g.varies() {
		note := "(as in " + subjectName(f) + phrase("; ", style.Advice.Full, " shows each") + ")"
		lines = append(lines, marked("  ", faint.escape(note)))
	}
	return lines
}

// witness words the proof of a break. Its text is escaped.
func witness(f *finding.Finding, style Style) string {
	value := safetext.Compact(decode(f.Witness))
	if !style.Full && len(value) > maxWitnessBytes {
		advice := phrase("; ", style.Advice.Full, " shows all")
		value = fmt.Sprintf("%s (%d bytes%s)", clip(value, maxWitnessBytes/2), len(value), advice)
	}
	if strings.HasPrefix(f.Path, "/outputSchema") {
		return "this result is now possible, and did not fit before: " + value
	}
	return "this call worked, and is now rejected: " + value
}

// valueLines shows a finding's values in the way that suits them: as text, as an outline or as JSON.
func valueLines(f *finding.Finding, style Style) []line {
	if before, after, ok := bothTexts(f); ok {
		return textLines(before, after, style)
	}
	if definition, ok := asDefinition(f, f.After); ok {
		return withGutter(inserted.of("+ "), outline(definition))
	}
	if definition, ok := asDefinition(f, f.Before); ok {
		return removedDefinitionLines(definition, style)
	}
	before := layout(f.Before)
	after := layout(f.After)
	if strings.Count(before, "\n") == 1 && strings.Count(after, "\n") == 1 {
		return oldAndNewLines(compareWords(strings.TrimSpace(before), strings.TrimSpace(after)))
	}
	return jsonLines(compareLines(before, after), style)
}

// removedDefinitionLines shows a definition only on request, since what is gone can do no harm.
func removedDefinitionLines(definition map[string]any, style Style) []line {
	if style.Full {
		return withGutter(removed.of("- "), outline(definition))
	}
	if style.Advice.Full == "" {
		return nil
	}
	return []line{marked("  ", faint.of("("+style.Advice.Full+" shows what is gone)"))}
}

// withGutter puts a gutter before the one that each line has.
func withGutter(gutter span, lines []line) []line {
	for i, l := range lines {
		lines[i].gutter = gutter.tone.of(gutter.text + l.gutter.text)
	}
	return lines
}

// oldAndNewLines shows the old text and then the new, with the changed words stressed.
func oldAndNewLines(pieces []piece) []line {
	var before, after []span
	for _, p := range pieces {
		before = append(before, removed.of(p.kept), removedWord.of(p.removed))
		after = append(after, inserted.of(p.kept), insertedWord.of(p.inserted))
	}
	oldLines := splitLines(removed.of("- "), before...)
	newLines := splitLines(inserted.of("+ "), after...)
	return append(oldLines, newLines...)
}

// jsonLines shows the lines of JSON that changed, with a few around them.
func jsonLines(pieces []piece, style Style) []line {
	var lines []line
	for _, p := range pieces {
		kept := jsonBlock{gutter: faint.of("  "), text: p.kept, first: contextLines, last: contextLines}
		gone := jsonBlock{gutter: removed.of("- "), text: p.removed, first: maxRemovedLines}
		added := jsonBlock{gutter: inserted.of("+ "), text: p.inserted, first: maxInsertedLines}
		if style.AllNewText {
			added.first = len(p.inserted)
		}
		lines = append(lines, kept.lines(style)...)
		lines = append(lines, gone.lines(style)...)
		lines = append(lines, added.lines(style)...)
	}
	return lines
}

// A jsonBlock is a run of escaped lines, of which only the first and the last few are shown.
type jsonBlock struct {
	gutter      span
	text        string
	first, last int
}

// lines puts a count in place of the middle of the block.
func (b jsonBlock) lines(style Style) []line {
	hidden := strings.Count(b.text, "\n") - b.first - b.last
	// A note in place of one line would save nothing.
	showAll := style.Full || hidden < 2

	var lines []line
	number := 0
	for text := range strings.Lines(b.text) {
		switch {
		case showAll, number < b.first, number >= b.first+hidden:
			lines = append(lines, marked(b.gutter.text, b.gutter.tone.of(strings.TrimSuffix(text, "\n"))))
		case number == b.first:
			note := fmt.Sprintf("… %d lines%s", hidden, phrase("; ", style.Advice.Full, " shows them"))
			lines = append(lines, marked(b.gutter.text, faint.of(note)))
		}
		number++
	}
	return lines
}
