// Package report writes findings and surfaces for people and for programs.
// Text from a server stays text in every format.
//
// To add a format, write a function that renders a [result], and give it a row in [Formats].
package report

import (
	"cmp"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// Style is how a report is laid out.
type Style struct {
	Colour bool
	// Width is the column at which text wraps. With 0 it never does.
	Width int
	// Full shows each finding by itself, and each value whole.
	Full bool
	// AllNewText folds and shortens nothing that is new to a model, even where it does not fail.
	// It is for a person who is about to sign.
	AllNewText bool
	// OmitVerdict leaves out of a text report whether the findings fail.
	OmitVerdict bool
	// Title names the run at the top of a page, such as "ssx diff".
	Title  string
	Advice Advice
}

// Advice is the caller's words for what a reader can ask for next. A report
// leaves out advice whose words are empty.
type Advice struct {
	// Full asks for a report that shortens nothing.
	Full string
	// RequireTrust requires that a baseline is verified.
	RequireTrust string
	// Waive waives a finding.
	Waive string
	// HTML and JSON ask for a format that has room for every finding.
	HTML, JSON string
}

// phrase puts the caller's words into a phrase, or returns nothing if there are none.
func phrase(before, words, after string) string {
	if words == "" {
		return ""
	}
	return before + words + after
}

// A Format is one way to write a report.
type Format struct {
	Name  string
	write func(result, Style) string
	// serverInName is set for a format that has no other place for a finding's server.
	serverInName bool
	// fleetSize takes the place of maxFleetSize for a format that needs more memory for each finding.
	fleetSize int
}

// Text is the format for a terminal.
var Text = Format{Name: "text", write: textReport, serverInName: true}

// Formats are all the formats, the default first.
var Formats = []Format{
	Text,
	{Name: "json", write: jsonReport},
	{Name: "markdown", write: markdownReport, serverInName: true},
	{Name: "sarif", write: sarifReport, fleetSize: 8 << 20},
	{Name: "junit", write: junitReport, serverInName: true},
	{Name: "html", write: htmlReport, serverInName: true, fleetSize: 24 << 20},
	{Name: "summary", write: summaryReport, serverInName: true},
	{Name: "changelog", write: changelogReport, serverInName: true},
}

// Render returns the whole output. A report on many servers has a limit on its
// size, so that no server can end the service that watches it.
func (f Format) Render(r *review.Result, style Style) string {
	shown := everything(r)
	if r.PerServer {
		shown = limited(r, cmp.Or(f.fleetSize, maxFleetSize))
	}
	return f.render(shown, f.serverInName && r.PerServer, style)
}

// render defuses the whole output, because a command for a CI runner could form from harmless parts.
func (f Format) render(r result, nameServers bool, style Style) string {
	waived := r.waived
	if nameServers {
		r.findings = withServerNames(r.findings)
		r.waived = withServerNames(r.waived)
	}
	r.waivers = waiversOf(r.Result, waived, r.waived)
	r.findings = worstFirst(r.findings)
	return safetext.Defuse(f.write(r, style))
}

// Excerpt returns the text report on a result and the JSON array of its findings.
// Both hold as many of the worst findings as fit in about size bytes. The text says if that is not all.
func Excerpt(r *review.Result, size int, style Style) (text, findings string) {
	shown := limited(r, size)
	return Text.render(shown, false, style), JSON(shown.findings)
}
