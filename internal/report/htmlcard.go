package report

import (
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// An htmlCard shows one group.
type htmlCard struct {
	ID      string
	Class   finding.Class
	Rule    finding.Rule
	Passes  bool
	Who     string
	Names   []htmlLink
	Message string
	Place   string
	// Example names the definition whose values are shown, if those of the others differ.
	Example string
	Witness string
	Reason  string

	// List has a line for each message, where the findings have several.
	List  []string
	Hunks []htmlHunk
	// Prose is set if the values are text and not code.
	Prose bool
	// Folded is set if the values show only on a click. They then hold nothing new.
	Folded bool
}

// An htmlHunk is a run of kept lines, or the two sides of a change.
type htmlHunk struct {
	Kept string
	// Count is set if the kept lines show only on a click.
	Count         string
	Before, After []htmlPiece
	// Whole is set if the sides have no words in common to set the changed ones off.
	Whole bool
}

// An htmlPiece is a part of one side of a change.
type htmlPiece struct {
	Text    string
	Changed bool
}

func newHTMLCard(g group, style Style) htmlCard {
	f := g[0]
	card := htmlCard{
		Class:   g.class(),
		Rule:    f.Rule,
		Passes:  !f.Fails,
		Who:     safetext.Line(g.who(whoWidth)),
		Message: safetext.Line(g.message()),
		Place:   safetext.Line(g.place()),
	}
	if f.Witness != nil {
		card.Witness = capitalise(witness(f, style))
	}
	if lines, ok := linesInPlaceOfValues(g, style); ok {
		for _, l := range lines {
			card.List = append(card.List, strings.TrimSpace(plainText([]line{lineOf(l.spans...)})))
		}
		return card
	}
	if g.varies() {
		card.Example = safetext.Line(subjectName(f)) + phrase(" (", style.Advice.Full, " shows each)")
	}
	if !messageHasValues(f) || style.Full {
		card.setValues(f, style)
	}
	return card
}

func (c *htmlCard) setValues(f *finding.Finding, style Style) {
	before, after, prose := htmlValues(f, style)
	c.Prose = prose
	c.Folded = after == "" && (isWholeDefinition(f) || strings.Count(before, "\n") > maxRemovedLines)
	for _, p := range compareLines(before, after) {
		if p.kept != "" {
			c.Hunks = append(c.Hunks, keptHunks(p.kept)...)
		}
		if p.changed() {
			c.Hunks = append(c.Hunks, changedHunk(p))
		}
	}
}

// htmlValues writes a finding's values as lines, and reports whether they are prose.
func htmlValues(f *finding.Finding, style Style) (before, after string, prose bool) {
	if before, after, ok := asProse(f); ok {
		if style.Full || unindented(before) == unindented(after) {
			return before, after, true
		}
		return unindented(before), unindented(after), true
	}
	o := outliner{foldUnused: style.foldsUnused()}
	if definition, ok := asDefinition(f, f.After); ok {
		return "", plainText(o.definition(definition).factsAndBody()), false
	}
	if definition, ok := asDefinition(f, f.Before); ok {
		return plainText(o.definition(definition).factsAndBody()), "", false
	}
	before, after = asCode(f, style)
	return before, after, false
}

// keptHunks folds the middle of a long run of kept lines.
func keptHunks(text string) []htmlHunk {
	lines := strings.Split(safetext.Lines(strings.TrimSuffix(text, "\n")), "\n")
	if len(lines) <= 2*contextLines {
		return []htmlHunk{{Kept: strings.Join(lines, "\n")}}
	}
	middle := lines[1 : len(lines)-1]
	return []htmlHunk{
		{Kept: lines[0]},
		{Kept: strings.Join(middle, "\n"), Count: plural(len(middle), "unchanged line")},
		{Kept: lines[len(lines)-1]},
	}
}

// changedHunk marks the changed words, unless the sides have so little in common that the marks would be noise.
func changedHunk(lines piece) htmlHunk {
	before := strings.TrimSuffix(lines.removed, "\n")
	after := strings.TrimSuffix(lines.inserted, "\n")
	pieces := compareWords(before, after)
	hunk := htmlHunk{Whole: !areAlike(pieces)}
	if hunk.Whole {
		pieces = []piece{{removed: before, inserted: after}}
	}
	for _, p := range pieces {
		hunk.Before = appendPieces(hunk.Before, p.kept, p.removed)
		hunk.After = appendPieces(hunk.After, p.kept, p.inserted)
	}
	return hunk
}

// appendPieces adds kept text and the change after it to one side of a comparison.
func appendPieces(side []htmlPiece, kept, changed string) []htmlPiece {
	if kept != "" {
		side = append(side, htmlPiece{Text: safetext.Lines(kept)})
	}
	if changed != "" {
		side = append(side, htmlPiece{Text: safetext.Lines(changed), Changed: true})
	}
	return side
}
