// Package report writes findings and surfaces for people and for programs.
// Text from a server stays text in every format.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Report is the answer of one command.
type Report struct {
	Command  string    // verify, diff, check or watch
	Subjects []Subject // the manifests, or the baseline
	Source   File      // what the baseline was compared with
	Findings []finding.Finding
	Waived   []finding.Finding
}

// A File is an input. A live server has a name and no data.
type File struct {
	Name string
	Data []byte
}

// A Subject is what is known of a manifest or a baseline.
type Subject struct {
	File
	Server    manifest.Server
	Tools     int
	ScannedAt time.Time
	Signer    string // a fingerprint
	Verified  bool
}

// Style is how a report is laid out.
type Style struct {
	Colour bool
	Width  int  // at which text wraps; 0 for never
	Full   bool // group nothing and shorten nothing
}

// A Format writes a report.
type Format struct {
	Name      string
	write     func(*Report, Style) string
	forPeople bool
}

// Text is the format for a terminal.
var Text = Format{"text", text, true}

// Formats are the values of --format, the default first.
var Formats = []Format{
	Text, {"json", jsonReport, false}, {"markdown", markdown, true}, {"sarif", sarif, false}, {"junit", junit, true}, {"html", htmlReport, true},
}

// Render returns the whole output.
func (f Format) Render(r *Report, style Style) string {
	if f.forPeople && r.Command == "watch" {
		named := *r
		named.Findings, named.Waived = withServers(r.Findings), withServers(r.Waived)
		r = &named
	}
	return safetext.Defuse(f.write(r, style))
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

// Merge joins the reports on single servers into one.
func Merge(reports []*Report) *Report {
	all := &Report{Command: "watch"}
	for _, r := range reports {
		all.Subjects, all.Findings, all.Waived = append(all.Subjects, r.Subjects...), append(all.Findings, r.Findings...), append(all.Waived, r.Waived...)
	}
	return all
}

// Failing returns the findings that fail the run.
func (r *Report) Failing() []finding.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return !f.Fails })
}

func (r *Report) has(classes ...finding.Class) bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return slices.Contains(classes, f.Rule.Class()) })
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
