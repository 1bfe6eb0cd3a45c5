// Package report writes findings and surfaces for people and for programs.
// Text from a server stays text in every format.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// A result is a review's result, with the methods that put it into words.
type result struct{ *review.Result }

// Style is how a report is laid out.
type Style struct {
	Colour bool
	Width  int  // at which text wraps; 0 for never
	Full   bool // group nothing and shorten nothing
	// Title names the run at the top of a page, such as "ssx diff".
	Title string
	Hints Hints
}

// Hints are the caller's words for what a reader can ask for next. A report
// leaves out a hint whose words are empty.
type Hints struct {
	Full         string // asks for a report that shortens nothing
	RequireTrust string // requires that a baseline is verified
	Waive        string // waives a finding
	HTML, JSON   string // ask for a format that has room for every finding
}

// A Format writes a report.
type Format struct {
	Name      string
	write     func(result, Style) string
	forPeople bool
}

// Text is the format for a terminal.
var Text = Format{"text", text, true}

// Formats are the values of --format, the default first.
var Formats = []Format{
	Text, {"json", jsonReport, false}, {"markdown", markdown, true}, {"sarif", sarif, false}, {"junit", junit, true}, {"html", htmlReport, true},
}

// Render returns the whole output.
func (f Format) Render(r *review.Result, style Style) string {
	if f.forPeople && r.PerServer {
		named := *r
		named.Findings, named.Waived = withServers(r.Findings), withServers(r.Waived)
		r = &named
	}
	return safetext.Defuse(f.write(result{r}, style))
}

// withServers puts each finding's server in its name, for a report on many.
func withServers(findings []finding.Finding) []finding.Finding {
	findings = slices.Clone(findings)
	for i, f := range findings {
		if findings[i].Name = f.Server; f.Name != "" {
			findings[i].Name += "/" + f.Name
		}
	}
	return findings
}

// Describe names a server for a message. It holds the server's text.
func Describe(server manifest.Server, tools int) string {
	name := "an unnamed server"
	if server.Name != "" {
		name = `"` + clip(server.Name, 200) + `"`
	}
	return strings.TrimSpace(name+" "+clip(server.Version, 80)) + " with " + plural(tools, "tool")
}

// subjectName names what a finding is about.
func subjectName(f finding.Finding) string {
	switch {
	case f.Kind == finding.Tool:
		return cmp.Or(f.Name, `""`)
	case f.Kind == finding.Instructions:
		return strings.TrimSpace(f.Name + " instructions")
	case f.Kind == "":
		return cmp.Or(f.Name, f.File)
	case f.Name == "":
		return string(f.Kind) + "s"
	}
	return string(f.Kind) + "/" + f.Name
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func clip(text string, runes int) string {
	for i := range text {
		if runes--; runes < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
