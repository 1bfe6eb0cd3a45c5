package report

import (
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	summaryRows = 14 // with the lines around it, one screen
	// Up to this many edits, the details are their own summary.
	withoutSummary = 3
	classWidth     = 12
)

func text(r result, style Style) string {
	p := printer{style: style}
	if !r.onlyVerifies() || len(r.Subjects) > 1 || len(r.Findings) > 0 {
		p.print("", marked("", strong, safetext.Line(r.title())+": "+r.headline()))
	}
	if verdict := r.verdict(); verdict != "" {
		p.print("", marked("", normal, verdict))
	}
	for _, standing := range r.standings() {
		p.print("", marked("", normal, safetext.Line(standing)))
	}
	groups := edits(r.Findings, style)
	long := r.complete() && len(groups) > withoutSummary
	if long {
		p.summary(r)
	}
	for _, g := range groups {
		p.group(g, string(g.class()), classTone(g.class()))
	}
	if style.Full {
		for _, g := range edits(r.Waived, style) {
			p.group(g, "waived", faint)
		}
	} else if len(r.Waived) > 0 {
		p.print("", line{}, marked("", faint, "--full shows what was waived."))
	}
	if long { // the end is what stays on the screen
		p.print("", line{}, marked("", strong, safetext.Line(r.title())+": "+r.headline()), marked("", normal, r.verdict()))
	}
	return p.String()
}

func classTone(class finding.Class) tone {
	switch class {
	case finding.Cosmetic, finding.Warning:
		return faint
	case finding.Added, finding.Compatible:
		return inserted
	case finding.Text, finding.Unknown:
		return notable
	}
	return alarming
}

func (p *printer) summary(r result) {
	room := 120
	if p.style.Width > 0 {
		room = max(p.style.Width-classWidth-4, 30)
	}
	shown, omitted := summary(r.Findings, summaryRows)
	p.print("", line{})
	for _, g := range shown {
		p.print("  ", line{
			span{classTone(g.class()), fmt.Sprintf("%-*s", classWidth, g.class())},
			[]span{{normal, clip(safetext.Line(g.who(max(room/4, room-len(g.message)-2))+": "+g.message), room)}},
		})
	}
	if omitted > 0 {
		p.print("  ", marked("", faint, fmt.Sprintf("and %d more; all are below", omitted)))
	}
}

func (p *printer) group(g group, label string, t tone) {
	f := g[0]
	p.print("", line{}, line{spans: []span{{t, label}, {normal, "  "}, {strong, safetext.Line(g.who(60))}, {faint, "  " + string(f.Rule)}}})
	if f.Rule == finding.ServerUnreachable { // its later lines quote the server's stderr
		p.print("  ", splitLines(span{}, span{normal, f.Message})...)
	} else {
		p.print("  ", marked("", normal, safetext.Line(f.Message)))
	}
	if names := strings.Join(g.names(), ", "); names != g.who(60) {
		p.print("  ", marked("in ", normal, safetext.Line(names)))
	}
	if places := g.places(); places != "" {
		p.print("  ", marked("at ", faint, safetext.Line(places)))
	} else if f.Path != "" {
		p.print("  ", marked("at ", faint, safetext.Line(f.Path)))
	}
	p.print("  ", detail(g, p.style)...)
}
