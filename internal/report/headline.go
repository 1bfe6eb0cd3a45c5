package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/keys"
)

// complete reports whether nothing kept the command from looking at a surface.
func (r result) complete() bool {
	return r.PerServer || !r.Has(finding.Untrusted, finding.Unreachable)
}

// onlyVerifies reports whether the subjects' standing is the answer itself.
func (r result) onlyVerifies() bool {
	return !r.Compares && len(r.Subjects) > 0 && r.Subjects[0].Standing != review.NotJudged
}

// signer returns the fingerprint of the key that signed a subject, or "".
func signer(s review.Subject) string {
	if s.Signer == nil {
		return ""
	}
	return keys.Fingerprint(s.Signer)
}

// bump is the step in a semantic version that the changes call for.
func (r result) bump() string {
	switch {
	case !r.Compares || r.PerServer || !r.complete():
		return ""
	case r.Has(finding.Breaking, finding.Unknown, finding.Risky):
		return "major"
	case r.Has(finding.Added, finding.Compatible):
		return "minor"
	case r.Has(finding.Text):
		return "patch"
	}
	return "none"
}

type count struct {
	Class finding.Class
	N     int
}

func (r result) counts() (counts []count) {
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
func (r result) title() string {
	if r.PerServer {
		return plural(len(r.Subjects), "server")
	}
	if len(r.Subjects) != 1 {
		return plural(len(r.Subjects), "manifest")
	}
	return clip(cmp.Or(r.Subjects[0].Server.Name, r.Subjects[0].Name), 80)
}

// headline is the answer in a sentence or two, all ssx's own words.
func (r result) headline() string {
	undone, nothing := "not compared", "drift"
	if !r.Compares {
		undone, nothing = "not checked", "findings"
	}
	switch {
	case r.onlyVerifies() && len(r.Findings)+len(r.Waived) == 0:
		return "verified."
	case r.onlyVerifies() && !r.complete() && len(r.Subjects) > 1:
		return fmt.Sprintf("%d not verified.", len(slices.DeleteFunc(slices.Clone(r.Subjects), func(s review.Subject) bool { return s.Standing == review.Verified })))
	case r.onlyVerifies() && !r.complete():
		return "not verified."
	case r.complete():
	case r.Has(finding.Untrusted):
		return undone + ", because a manifest failed."
	case r.Has(finding.Unreachable):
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
func (r result) verdict() string {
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
func (r result) standing(s review.Subject) string {
	switch {
	case s.Standing == review.NotJudged, s.Standing == review.Rejected, r.PerServer:
		return ""
	case s.Standing == review.Verified && r.onlyVerifies():
		return fmt.Sprintf("%s is verified: %s, scanned %s, signed by %s", s.Name, Describe(s.Server, s.Tools), s.ScannedAt.UTC().Format(time.DateOnly), signer(s))
	case s.Standing == review.Verified:
		return fmt.Sprintf("The baseline %s is verified: signed by %s", s.Name, signer(s))
	case s.Standing == review.Unsigned:
		return fmt.Sprintf("The baseline %s was not verified: it is not signed.", s.Name)
	}
	return fmt.Sprintf("The baseline %s was not verified; give --trust to require that.", s.Name)
}

func (r result) standings() (lines []string) {
	for _, s := range r.Subjects {
		if line := r.standing(s); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
