package report

import (
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// How many lines a value gets, unless the style asks for all. What is new is never cut: the rest shares one line.
const (
	maxInsertedLines = 40
	maxRemovedLines  = 6
	contextLines     = 2
	maxWitnessBytes  = 300
)

// detail shows a group's values and its witness.
func (p *printer) detail(g group) []line {
	if lines, ok := linesInPlaceOfValues(g, p.style); ok {
		return lines
	}
	f := g[0]
	lines := p.valueLines(f)
	if f.Witness != nil {
		lines = append(lines, marked("! ", notable.of(witness(f, p.style))))
	}
	if len(lines) > 0 && f.Path != "" && g.varies() {
		note := "(as in " + subjectName(f) + phrase("; ", p.style.Advice.Full, " shows each") + ")"
		lines = append(lines, marked("  ", faint.escape(note)))
	}
	return lines
}

// linesInPlaceOfValues is for a group whose first finding's values would not stand for it.
func linesInPlaceOfValues(g group, style Style) ([]line, bool) {
	switch {
	case g[0].Rule == finding.ClientDiffers:
		return nil, true // Its value is a digest, which tells a person nothing.
	case style.foldsUnused() && isUnusedDefinition(g[0]):
		return unusedLines(g), true
	case g.isList():
		return listLines(g), true
	}
	return nil, false
}

// listLines has a line for each message of a group.
func listLines(g group) []line {
	var lines []line
	for _, same := range groupBy(g, statementOf) {
		text := strings.Join(same.names(), ", ") + ": " + same[0].Message
		lines = append(lines, marked("~ ", normal.escape(text)))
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
func (p *printer) valueLines(f *finding.Finding) []line {
	if messageHasValues(f) && !p.style.Full {
		return nil
	}
	if before, after, ok := asProse(f); ok {
		return p.textLines(before, after, subjectName(f))
	}
	if definition, ok := asDefinition(f, f.After); ok {
		outline := outliner{foldUnused: p.style.foldsUnused()}.definition(definition)
		return withGutter(inserted.of("+ "), p.shorten(outline, subjectName(f)).factsAndBody())
	}
	if definition, ok := asDefinition(f, f.Before); ok {
		return removedDefinitionLines(definition, p.style)
	}
	before, after := asCode(f, p.style)
	if strings.Count(before, "\n") == 1 && strings.Count(after, "\n") == 1 {
		return oldAndNewLines(compareWords(strings.TrimSpace(before), strings.TrimSpace(after)))
	}
	return codeLines(compareLines(before, after), p.style)
}

// removedDefinitionLines shows a definition only on request, since what is gone can do no harm.
func removedDefinitionLines(definition map[string]any, style Style) []line {
	if style.Full {
		return withGutter(removed.of("- "), outliner{}.definition(definition).factsAndBody())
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
