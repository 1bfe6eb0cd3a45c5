package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

var (
	// page.html is the page around the template "report", which report.html defines.
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/report.css
	styleSheet string
	//go:embed page/search.js
	searchScript string
)

// maxHTMLRows is how many rows the overview on a page has.
const maxHTMLRows = 24

// An htmlPage is a report with all that a page of its own needs.
type htmlPage struct {
	Report htmlBody
	Policy string
	Style  template.CSS
	Script template.JS
}

// An htmlBody is what the template "report" shows. The template escapes HTML, but not
// invisible characters, so its texts must have been through safetext.
type htmlBody struct {
	Run      string
	Title    string
	Headline string
	Verdict  string
	Failed   bool
	Notes    []string
	Advice   Advice
	Counts   []classCount

	Overview []htmlRow
	// Omitted counts the findings that are in no row of the overview.
	Omitted  int
	Repeated []htmlCard
	Sections []htmlSection
	Waived   []htmlCard
}

// htmlReport writes one page that loads nothing. Only its own style sheet and script may act on it.
func htmlReport(r result, style Style) string {
	// A browser hashes what it has parsed, and by then every line ends in a bare line feed.
	css := strings.ReplaceAll(styleSheet, "\r", "")
	script := strings.ReplaceAll(searchScript, "\r", "")
	const policy = "default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s"
	page := htmlPage{
		Report: newHTMLBody(r, style),
		Policy: fmt.Sprintf(policy, hashSource(css), hashSource(script)),
		Style:  template.CSS(css),
		Script: template.JS(script),
	}

	var out strings.Builder
	parsed := template.Must(template.ParseFS(templates, "page/*.html"))
	if err := parsed.ExecuteTemplate(&out, "page.html", page); err != nil {
		// Only a fault in the template can cause this, and it must not pass for a report.
		panic(err)
	}
	return out.String()
}

// hashSource names the content of an inline element in a content security policy.
func hashSource(content string) string {
	digest := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
}

func newHTMLBody(r result, style Style) htmlBody {
	body := htmlBody{
		Run:      style.Title,
		Title:    safetext.Line(r.titleWithVersions()),
		Headline: capitalise(r.headline()),
		Verdict:  r.verdict(),
		Failed:   r.failures() > 0,
		Advice:   style.Advice,
		Counts:   r.counts(),
	}
	for _, note := range r.notesForPeople(style.Advice) {
		body.Notes = append(body.Notes, safetext.Line(note))
	}

	findings := r.joined(style)
	if !style.Full {
		findings = withoutRepeatedText(findings, true)
	}
	index := newHTMLIndex(findings, style)
	body.Repeated = index.repeated
	body.Sections = index.sections
	if r.complete() && len(findings) > 1 {
		body.Overview, body.Omitted = index.overview(findings)
	}
	for _, f := range worstFirst(r.waived) {
		card := newHTMLCard(group{f}, style)
		card.Passes = false // The heading above it says why.
		card.Reason = safetext.Line(r.whyWaived(f))
		body.Waived = append(body.Waived, card)
	}
	return body
}
