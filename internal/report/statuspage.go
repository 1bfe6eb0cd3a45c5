package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

var (
	//go:embed page/status/*.html page/report.html
	statusFiles embed.FS
	//go:embed page/status/status.css
	statusStyleSheet string

	statusTemplates = sync.OnceValue(func() *template.Template {
		return template.Must(template.ParseFS(statusFiles, "page/status/*.html", "page/report.html"))
	})
)

// maxPageFindings is about how many bytes of findings the page of one server shows.
const maxPageFindings = 4 << 20

// StatusSecurityPolicy returns the content security policy under which the status pages are to be served.
func StatusSecurityPolicy() string {
	const policy = "default-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; style-src %s; script-src %s"
	css, script := statusAssets()
	return fmt.Sprintf(policy, hashSource(css), hashSource(script))
}

// statusAssets drops carriage returns, as a browser does before it hashes.
func statusAssets() (css, script string) {
	return strings.ReplaceAll(styleSheet+statusStyleSheet, "\r", ""), strings.ReplaceAll(searchScript, "\r", "")
}

// A statusPage is what the templates in page/status show. Like an htmlBody, its texts have been through safetext.
type statusPage struct {
	Title    string
	ReadAt   string
	Warnings []string
	Style    template.CSS
	Script   template.JS

	List   *htmlList
	Server *htmlServer
}

func (s Status) page(title string, readAt time.Time) statusPage {
	css, script := statusAssets()
	return statusPage{
		Title:    safetext.Line(title),
		ReadAt:   readAt.UTC().Format(time.DateTime),
		Warnings: escapeEach(s.Warnings),
		Style:    template.CSS(css),
		Script:   template.JS(script),
	}
}

func (p statusPage) render() string {
	var out strings.Builder
	if err := statusTemplates().ExecuteTemplate(&out, "frame.html", p); err != nil {
		// Only a fault in a template can cause this, and it must not pass for a page.
		panic(err)
	}
	return out.String()
}

func escapeEach(texts []string) []string {
	var escaped []string
	for _, text := range texts {
		escaped = append(escaped, safetext.Line(text))
	}
	return escaped
}

// An htmlStatusRow is a server's line in the list, and the top of its own page.
type htmlStatusRow struct {
	Name string
	// Key is the name as it is, for a link's query.
	Key                               string
	State                             ServerState
	Checked, Version, Tools, Approved string
	Notes                             []string
	Clients                           []ClientStatus
}

func newHTMLStatusRow(s ServerStatus) htmlStatusRow {
	row := htmlStatusRow{
		Name:     safetext.Line(cmp.Or(s.Name, `""`)),
		Key:      s.Name,
		State:    s.State,
		Checked:  s.checked(),
		Version:  safetext.Line(s.version()),
		Tools:    s.tools(),
		Approved: safetext.Line(s.approved()),
		Notes:    escapeEach(s.notes()),
	}
	for _, client := range s.Clients {
		client.Place = safetext.Line(client.Place)
		client.Why = safetext.Line(client.Why)
		row.Clients = append(row.Clients, client)
	}
	return row
}

// ServerDetails are what a server's page shows beside its row.
type ServerDetails struct {
	// Result is that of the check which the row tells of, or nil if that is not at hand.
	Result *review.Result
	// Log is nil if LogErr is set.
	Log    *review.Log
	LogErr error
}

type htmlServer struct {
	htmlStatusRow
	Report *htmlBody
	Pins   []htmlPin
	// Faults are what is wrong with the history.
	Faults []string
}

type htmlPin struct {
	Time, Version     string
	Changes, Approval []string
}

// ServerPage returns the page of one of the servers, with its clients, its report and its history.
func (s Status) ServerPage(server ServerStatus, details ServerDetails, readAt time.Time) string {
	shown := &htmlServer{htmlStatusRow: newHTMLStatusRow(server)}
	if details.Result != nil {
		r := limited(details.Result, maxPageFindings)
		r.waivers = waiversOf(r.Result, r.waived, r.waived)
		r.findings = worstFirst(r.findings)
		body := newHTMLBody(r, Style{})
		shown.Report = &body
	}
	if details.LogErr != nil {
		shown.Faults = []string{safetext.Line(details.LogErr.Error())}
	} else {
		shown.setHistory(details.Log)
	}
	page := s.page(server.Name, readAt)
	page.Server = shown
	return page.render()
}

func (h *htmlServer) setHistory(log *review.Log) {
	for _, f := range log.Result.Findings {
		h.Faults = append(h.Faults, safetext.Line(f.File+": "+f.Message))
	}
	for _, link := range log.Links {
		h.Pins = append(h.Pins, htmlPin{
			Time:     toTheMinute(link.Time),
			Version:  safetext.Line(clip(link.Version, maxNameLength)),
			Changes:  escapeEach(linkChanges(link)),
			Approval: escapeEach(approvalLines(link.Signers, link.Reason, link.From, link.ExpiresAt)),
		})
	}
}
