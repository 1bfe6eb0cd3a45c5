package report

import (
	_ "embed"
	"encoding/json"
	"html/template"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

//go:embed page.html
var pageTemplate string

// An htmlPage is what page.html shows. The template escapes HTML, but not
// invisible characters, so its texts must have been through safetext.
type htmlPage struct {
	Run      string
	Title    string
	Headline string
	Verdict  string
	Failed   bool
	Notes    []string
	Advice   Advice
	Counts   []classCount
	Classes  []finding.Class
	Summary  []htmlRow
	Edits    []htmlEdit
	Waived   []htmlEdit
}

// An htmlRow is a row of the summary.
type htmlRow struct {
	Class   finding.Class
	Who     string
	Message string
}

// An htmlEdit is the card of one group.
type htmlEdit struct {
	Class   finding.Class
	Rule    finding.Rule
	Passes  bool
	Who     string
	Names   string
	Message string
	Place   string
	// Example names the definition whose values are shown, if those of the others differ.
	Example string
	Witness string

	Before, After []htmlPiece
	// Prose is set if the values are text and not code.
	Prose bool
	// Folded is set if the values show only on a click.
	Folded bool
}

// An htmlPiece is a part of a value.
type htmlPiece struct {
	Text    string
	Changed bool
}

// htmlReport writes one page that runs no script and loads nothing.
func htmlReport(r result, style Style) string {
	page := htmlPage{
		Run:      style.Title,
		Title:    safetext.Line(r.title()),
		Headline: capitalise(r.headline()),
		Verdict:  r.verdict(),
		Failed:   r.failures() > 0,
		Advice:   style.Advice,
		Counts:   r.counts(),
		Classes:  finding.Classes(),
		Edits:    htmlEdits(r.findings, style),
		Waived:   htmlEdits(worstFirst(r.waived), style),
	}
	for _, note := range r.notes(style.Advice) {
		page.Notes = append(page.Notes, safetext.Line(note))
	}
	if r.needsSummary(len(page.Edits)) {
		page.Summary = htmlSummary(r)
	}

	var out strings.Builder
	parsed := template.Must(template.New("page").Parse(pageTemplate))
	if err := parsed.Execute(&out, page); err != nil {
		// Only a fault in the template can cause this, and it must not pass for a report.
		panic(err)
	}
	return out.String()
}

func htmlSummary(r result) []htmlRow {
	const maxMessage = 200
	var table []htmlRow
	rows, _ := r.summary()
	for _, row := range rows {
		table = append(table, htmlRow{
			Class:   row.class(),
			Who:     safetext.Line(row.who(whoWidth)),
			Message: safetext.Line(clip(row.message, maxMessage)),
		})
	}
	return table
}

// htmlEdits makes a card for each edit.
func htmlEdits(findings []*finding.Finding, style Style) []htmlEdit {
	var edits []htmlEdit
	for _, g := range groupEdits(findings, style) {
		if !isWholeDefinition(g[0]) {
			edits = append(edits, newHTMLEdit(g, style))
			continue
		}
		// A page has room to show each definition that is gone.
		for _, single := range oneEach(g) {
			edits = append(edits, newHTMLEdit(single, style))
		}
	}
	return edits
}

func newHTMLEdit(g group, style Style) htmlEdit {
	f := g[0]
	e := htmlEdit{
		Class:   g.class(),
		Rule:    f.Rule,
		Passes:  !f.Fails,
		Who:     safetext.Line(g.who(whoWidth)),
		Names:   safetext.Line(g.hiddenNames()),
		Message: safetext.Line(f.Message),
		Place:   safetext.Line(g.place()),
	}
	if f.Witness != nil {
		e.Witness = capitalise(witness(f, style))
	}
	if g.varies() {
		e.Example = safetext.Line(subjectName(f)) + phrase(" (", style.Advice.Full, " shows each)")
	}

	pieces, prose := htmlComparison(f)
	e.Prose = prose
	e.Folded = isFolded(f, pieces, prose)
	for _, p := range pieces {
		e.Before = appendPieces(e.Before, p.kept, p.removed)
		e.After = appendPieces(e.After, p.kept, p.inserted)
	}
	return e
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

// isFolded reports whether values are too long, or matter too little, to be shown at once.
func isFolded(f *finding.Finding, pieces []piece, prose bool) bool {
	gone := f.After == nil
	if gone && isWholeDefinition(f) {
		return true
	}
	if prose {
		return false
	}
	lines := 0
	for _, p := range pieces {
		lines += strings.Count(p.kept+p.removed+p.inserted, "\n")
	}
	if gone {
		return lines > maxRemovedLines
	}
	return lines > maxInsertedLines
}

// htmlComparison compares a finding's values, and reports whether they are prose.
func htmlComparison(f *finding.Finding) (pieces []piece, prose bool) {
	if before, after, ok := bothTexts(f); ok {
		return compareWords(before, after), true
	}
	before, beforeIsProse := htmlValue(f, f.Before)
	after, afterIsProse := htmlValue(f, f.After)
	prose = beforeIsProse || afterIsProse
	if strings.Count(before, "\n")+strings.Count(after, "\n") > 2 {
		return compareLines(before, after), prose
	}
	return compareWords(strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")), prose
}

// htmlValue writes one of a finding's values. A string is prose if there is
// no other value, whose type its quotes would have to show.
func htmlValue(f *finding.Finding, raw json.RawMessage) (text string, prose bool) {
	text, isText := asText(raw)
	prose = isText && (f.Before == nil || f.After == nil)
	if prose && text != "" {
		return text, true
	}
	if definition, ok := asDefinition(f, raw); ok {
		var p printer
		p.print("", outline(definition)...)
		return p.String(), false
	}
	return layout(raw), prose
}
