package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
)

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
