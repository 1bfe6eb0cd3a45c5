package report

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// The widths of a summary's row where text does not wrap, and of its first column.
const (
	defaultRowWidth = 120
	classWidth      = 12
)

// textReport gives the answer first, then a summary if it is long, then each edit.
func textReport(r result, style Style) string {
	p := printer{style: style}
	// The note on a single verified manifest says all that the headline would.
	noteSuffices := r.aboutStanding() && len(r.Subjects) == 1 && len(r.Findings) == 0
	if !noteSuffices {
		p.printAnswer(r)
	}
	for _, note := range r.notes(style.Advice) {
		p.print("", lineOf(normal.escape(note)))
	}

	groups := groupEdits(r.findings, style)
	long := r.needsSummary(len(groups))
	if long {
		p.printSummary(r)
	}
	for _, g := range groups {
		p.printGroup(g, classTone(g.class()).of(string(g.class())))
	}
	p.printWaived(r)
	if long {
		// The end of a long report is what stays on the screen.
		p.blankLine()
		p.printAnswer(r)
	}
	return p.String()
}

// printAnswer writes the headline and the verdict.
func (p *printer) printAnswer(r result) {
	p.print("", lineOf(strong.escape(r.title()+": "+r.headline())))
	if verdict := r.verdict(); verdict != "" && !p.style.OmitVerdict {
		p.print("", lineOf(normal.of(verdict)))
	}
}

// printSummary cuts each row to one line, so that the summary stays on one screen.
func (p *printer) printSummary(r result) {
	width := defaultRowWidth
	if p.style.Width > 0 {
		// The rest is the indent, and a margin for an ellipsis.
		width = max(p.style.Width-classWidth-4, minWidth)
	}
	rows, omitted := r.summary()
	p.blankLine()
	for _, row := range rows {
		class := classTone(row.class()).of(fmt.Sprintf("%-*s", classWidth, row.class()))
		// The names get what the message leaves, and at least a quarter.
		who := row.who(max(width-len(row.message)-len(": "), width/4))
		text := clip(safetext.Line(who+": "+row.message), width)
		p.print("  ", line{gutter: class, spans: []span{normal.of(text)}})
	}
	if omitted > 0 {
		p.print("  ", lineOf(faint.of(fmt.Sprintf("and %d more; all are below", omitted))))
	}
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
		p.print("  ", lineOf(normal.escape(f.Message)))
	}
	if names := g.hiddenNames(); names != "" {
		p.print("  ", marked("in ", normal.escape(names)))
	}
	if place := g.place(); place != "" {
		p.print("  ", marked("at ", faint.escape(place)))
	}
	p.print("  ", detail(g, p.style)...)
}

// printWaived lists waived findings only in a full report. The headline has counted them.
func (p *printer) printWaived(r result) {
	if p.style.Full {
		for _, g := range oneEach(worstFirst(r.waived)) {
			p.printGroup(g, faint.of("waived"))
		}
		return
	}
	if len(r.Waived) > 0 && p.style.Advice.Full != "" {
		p.blankLine()
		p.print("", lineOf(faint.of(p.style.Advice.Full+" shows what was waived.")))
	}
}
