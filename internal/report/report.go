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
	"github.com/ssx-mcp/ssx/internal/plain"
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
	return plain.Defuse(f.write(r, style))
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

// complete reports whether nothing kept the command from looking at a surface.
func (r *Report) complete() bool {
	return r.Command == "watch" || !r.has(finding.Untrusted, finding.Unreachable)
}

// bump is the step in a semantic version that the changes call for.
func (r *Report) bump() string {
	switch {
	case r.Command != "diff" || !r.complete():
		return ""
	case r.has(finding.Breaking, finding.Unknown, finding.Risky):
		return "major"
	case r.has(finding.Added, finding.Compatible):
		return "minor"
	case r.has(finding.Text):
		return "patch"
	}
	return "none"
}

type count struct {
	Class finding.Class
	N     int
}

func (r *Report) counts() (counts []count) {
	by := map[finding.Class]int{}
	for _, f := range r.Findings {
		by[f.Rule.Class()]++
	}
	for _, class := range finding.Classes() {
		if by[class] > 0 {
			counts = append(counts, count{class, by[class]})
		}
	}
	return counts
}

// title names what the report is about. It may hold a server's text.
func (r *Report) title() string {
	if r.Command == "watch" {
		return plural(len(r.Subjects), "server")
	}
	if len(r.Subjects) != 1 {
		return plural(len(r.Subjects), "manifest")
	}
	return clip(cmp.Or(r.Subjects[0].Server.Name, r.Subjects[0].Name), 80)
}

// headline is the answer in a sentence or two, all ssx's own words.
func (r *Report) headline() string {
	undone, nothing := "not compared", "drift"
	if r.Command == "verify" || r.Command == "check" {
		undone, nothing = "not checked", "findings"
	}
	switch {
	case r.Command == "verify" && len(r.Findings)+len(r.Waived) == 0:
		return "verified."
	case r.Command == "verify" && !r.complete() && len(r.Subjects) > 1:
		return fmt.Sprintf("%d not verified.", len(slices.DeleteFunc(slices.Clone(r.Subjects), func(s Subject) bool { return s.Verified })))
	case r.Command == "verify" && !r.complete():
		return "not verified."
	case r.complete():
	case r.has(finding.Untrusted):
		return undone + ", because a manifest failed."
	case r.has(finding.Unreachable):
		return undone + ", because the server could not be scanned."
	}
	tools := 0
	for _, s := range r.Subjects {
		tools += s.Tools
	}
	var parts []string
	for _, c := range r.counts() {
		parts = append(parts, fmt.Sprint(c.N, " ", c.Class))
	}
	line := "no " + nothing + " in " + plural(tools, "tool")
	if parts != nil {
		line = fmt.Sprintf("%s (%s)", plural(len(r.Findings), "finding"), strings.Join(parts, ", "))
	}
	if len(r.Waived) > 0 && parts == nil {
		return plural(len(r.Waived), "finding") + " waived, and " + strings.Replace(line, "no ", "no other ", 1) + "."
	} else if len(r.Waived) > 0 {
		line += fmt.Sprintf(", and %d waived", len(r.Waived))
	}
	return line + "."
}

// verdict says how the run ends and what to do about it, or is empty where the
// headline has said it all.
func (r *Report) verdict() string {
	if !r.complete() || len(r.Findings) == 0 {
		return ""
	}
	line := "None of them fails this check."
	if failing := len(r.Failing()); failing == len(r.Findings) {
		line = "This fails the check."
	} else if failing > 0 {
		line = fmt.Sprintf("This fails the check, on %d of them.", failing)
	}
	if bump := r.bump(); bump != "none" && bump != "" {
		line += " The change calls for a " + bump + " version."
	}
	return line
}

// standing says what is known of a subject. It may hold a server's text.
func (r *Report) standing(s Subject) string {
	switch {
	case r.Command == "check", r.Command == "watch":
		return ""
	case s.Verified && r.Command == "verify":
		return fmt.Sprintf("%s is verified: %s, scanned %s, signed by %s", s.Name, Describe(s.Server, s.Tools), s.ScannedAt.UTC().Format(time.DateOnly), s.Signer)
	case s.Verified && s.Signer == "":
		return ""
	case s.Verified:
		return fmt.Sprintf("The baseline %s is verified: signed by %s", s.Name, s.Signer)
	case slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.File == s.Name && f.Rule.Class() == finding.Untrusted }):
		return ""
	case s.Signer == "":
		return fmt.Sprintf("The baseline %s was not verified: it is not signed.", s.Name)
	}
	return fmt.Sprintf("The baseline %s was not verified; give --trust to require that.", s.Name)
}

func (r *Report) standings() (lines []string) {
	for _, s := range r.Subjects {
		if line := r.standing(s); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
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
