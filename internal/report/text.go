package report

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// The widths of an overview's row where text does not wrap, and of its first column.
const (
	defaultRowWidth = 120
	classWidth      = 12
)

// textReport gives the answer first, then an overview if it is long, then each edit.
func textReport(r result, style Style) string {
	p := printer{style: style}
	// The note on a single verified manifest says all that the headline would.
	noteSuffices := r.aboutStanding() && len(r.Subjects) == 1 && len(r.Findings) == 0
	if !noteSuffices {
		p.printAnswer(r)
	}
	for _, note := range r.notesForPeople(style.Advice) {
		p.print("", lineOf(normal.escape(note)))
	}

	a := r.arrange(style)
	long := len(a.overview) > 0
	if long {
		p.printOverview(a)
		p.printFolded(a.folded)
	}
	for _, g := range a.edits {
		p.printGroup(g, classTone(g.class()).of(string(g.class())))
	}
	if !long {
		p.printFolded(a.folded)
	}
	p.printWaived(r, a.waived)
	if long {
		// The end of a long report is what stays on the screen.
		p.blankLine()
		p.printAnswer(r)
	}
	return p.String()
}

// printAnswer writes the headline and the verdict.
func (p *printer) printAnswer(r result) {
	p.print("", lineOf(strong.escape(r.titleWithVersions()+": "+r.headline())))
	if verdict := r.verdict(); verdict != "" && !p.style.OmitVerdict {
		p.print("", lineOf(normal.of(verdict)))
	}
}

// printOverview cuts each row to one line, so that it stays on one screen. Tools that are gone keep their names.
func (p *printer) printOverview(a arrangement) {
	width := defaultRowWidth
	if p.style.Width > 0 {
		// The rest is the indent, and a margin for an ellipsis.
		width = max(p.style.Width-classWidth-6, minWidth)
	}
	p.blankLine()
	for _, row := range a.overview {
		message := row.message()
		// The names get what the message leaves, and at least a quarter.
		who := row.subjects(max(width-len(message)-len(": "), width/4))
		if row.namesAll() {
			p.printRowOf(row, who+": "+clip(message, maxInlineCharacters))
		} else {
			p.printRowOf(row, clip(safetext.Line(who+": "+message), width))
		}
	}
	if a.omitted > 0 {
		p.print("  ", lineOf(faint.of(fmt.Sprintf("and %d more; all are below", a.omitted))))
	}
}

func (p *printer) printFolded(rows []row) {
	if len(rows) == 0 {
		return
	}
	p.blankLine()
	p.print("", lineOf(faint.of(foldedHeading(p.style.Advice))))
	for _, row := range rows {
		p.printRowOf(row, fmt.Sprintf("%s: %s (%s)", row.subjects(whoWidth), row.foldedMessage(), row.group[0].Rule))
	}
}

// printRowOf writes a row's class and then a text, which may come from a server.
func (p *printer) printRowOf(r row, text string) {
	class := classTone(r.class()).of(fmt.Sprintf("%-*s", classWidth, r.class()))
	p.print("  ", line{gutter: class, spans: []span{normal.escape(text)}, hang: "  "})
}

// printGroup writes all that there is to say of a group, under a heading that starts with label.
func (p *printer) printGroup(g group, label span) {
	f := g[0]
	p.blankLine()
	p.print("", lineOf(label, normal.of("  "), strong.escape(g.who(whoWidth)), faint.of("  "+string(f.Rule))))
	if f.Rule == finding.ServerUnreachable {
		// The later lines of this message quote what the server wrote on stderr.
		p.print("  ", splitLines(span{}, normal.of(f.Message))...)
	} else {
		p.print("  ", lineOf(normal.escape(g.message())))
	}
	if names := g.hiddenNames(); names != "" {
		p.print("  ", marked("in ", normal.escape(names)))
	}
	if place := g.place(); place != "" {
		p.print("  ", marked("at ", faint.escape(place)))
	}
	p.print("  ", p.detail(g)...)
}

// printWaived lists the waived findings that the style asks for. The headline has counted them all.
func (p *printer) printWaived(r result, shown []*finding.Finding) {
	for _, f := range shown {
		p.printGroup(group{f}, faint.of("waived"))
		if why := r.whyWaived(f); why != "" {
			p.print("  ", marked("reason: ", faint.escape(why)))
		}
	}
	if len(shown) < len(r.waived) && p.style.Advice.Full != "" {
		p.blankLine()
		p.print("", lineOf(faint.of(p.style.Advice.Full+" shows what was waived.")))
	}
}
