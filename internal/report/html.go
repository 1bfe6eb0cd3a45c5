package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

//go:embed page.html
var page string

type htmlPiece struct {
	Text    string
	Changed bool
}

type htmlEdit struct {
	Class               finding.Class
	Rule                finding.Rule
	Who, Names          string
	Message, Path       string
	Witness, Example    string
	Before, After       []htmlPiece
	Long, Passes, Prose bool
}

func htmlReport(r result, style Style) string {
	data := struct {
		Command, Title, Headline, Verdict string
		Failed                            bool
		Standings                         []string
		Counts                            []count
		Classes                           []finding.Class
		Summary                           []htmlEdit
		Edits, Waived                     []htmlEdit
	}{
		Command: style.Title, Title: safetext.Line(r.title()), Headline: capitalised(r.headline()), Verdict: r.verdict(),
		Failed: len(r.Failing()) > 0, Counts: r.counts(), Classes: finding.Classes(),
		Edits: htmlEdits(r.Findings, style), Waived: htmlEdits(r.Waived, style),
	}
	for _, standing := range r.standings() {
		data.Standings = append(data.Standings, safetext.Line(standing))
	}
	if rows, _ := summary(r.Findings, summaryRows); r.complete() && len(data.Edits) > withoutSummary {
		for _, row := range rows {
			data.Summary = append(data.Summary, htmlEdit{Class: row.class(), Who: safetext.Line(row.who(60)), Message: safetext.Line(clip(row.message, 200))})
		}
	}
	var out strings.Builder
	if err := template.Must(template.New("page").Parse(page)).Execute(&out, data); err != nil {
		panic(err) // only a fault in the template can cause this
	}
	return out.String()
}

func htmlEdits(findings []finding.Finding, style Style) (list []htmlEdit) {
	for _, all := range edits(findings, style) {
		groups := []group{all}
		if isWhole(all[0]) && len(all) > 1 { // there is room to show each definition that is gone
			groups = edits(all, Style{Full: true})
		}
		for _, g := range groups {
			list = append(list, htmlEditOf(g, style))
		}
	}
	return list
}

func htmlEditOf(g group, style Style) htmlEdit {
	f := g[0]
	e := htmlEdit{Class: g.class(), Rule: f.Rule, Who: safetext.Line(g.who(60)), Message: safetext.Line(f.Message), Path: safetext.Line(cmp.Or(g.places(), f.Path)), Passes: !f.Fails}
	if names := strings.Join(g.names(), ", "); names != g.who(60) {
		e.Names = safetext.Line(names)
	}
	if f.Witness != nil {
		e.Witness = capitalised(witness(f, style))
	}
	if g.varies() {
		e.Example = safetext.Line(subjectName(f))
	}
	pieces, prose := sides(f)
	rows := 0
	for _, p := range pieces {
		kept := safetext.Lines(p.kept)
		e.Before = appendPieces(e.Before, htmlPiece{kept, false}, htmlPiece{safetext.Lines(p.removed), true})
		e.After = appendPieces(e.After, htmlPiece{kept, false}, htmlPiece{safetext.Lines(p.inserted), true})
		rows += strings.Count(p.kept+p.removed+p.inserted, "\n")
	}
	e.Prose, e.Long = prose, !prose && (rows > maxValueLines || f.After == nil && rows > maxValueLines/4) || isWhole(f) && f.After == nil
	return e
}

func appendPieces(list []htmlPiece, pieces ...htmlPiece) []htmlPiece {
	for _, p := range pieces {
		if p.Text != "" {
			list = append(list, p)
		}
	}
	return list
}

func sides(f finding.Finding) (pieces []piece, prose bool) {
	if before, after, ok := texts(f); ok {
		return compareWords(before, after), true
	}
	side := func(raw []byte) string {
		switch v := decode(raw).(type) {
		case string:
			prose = f.Before == nil || f.After == nil
			if prose && v != "" {
				return v
			}
		case map[string]any:
			if isWhole(f) {
				var p printer
				p.print("", outline(v)...)
				return p.String()
			}
		}
		return layout(raw)
	}
	before, after := side(f.Before), side(f.After)
	if strings.Count(before+after, "\n") > 2 {
		return compareLines(before, after), prose
	}
	return compareWords(strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")), prose
}
