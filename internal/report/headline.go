package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/keys"
)

// title names what the report is about. It may hold a server's text.
func (r result) title() string {
	if r.PerServer {
		return plural(len(r.Subjects), "server")
	}
	if len(r.Subjects) != 1 {
		return plural(len(r.Subjects), "manifest")
	}
	subject := r.Subjects[0]
	return clip(cmp.Or(subject.Server.Name, subject.Name), 80)
}

// headline is the answer in one sentence. It holds only ssx's own words.
func (r result) headline() string {
	switch {
	case r.aboutStanding() && r.IsEmpty():
		return "verified."
	case r.complete():
		return r.countsHeadline()
	case r.aboutStanding():
		return r.unverifiedHeadline()
	}
	return r.incompleteHeadline()
}

// unverifiedHeadline is for manifests of which at least one failed.
func (r result) unverifiedHeadline() string {
	if len(r.Subjects) == 1 {
		return "not verified."
	}
	unverified := 0
	for _, s := range r.Subjects {
		if s.Standing != review.Verified {
			unverified++
		}
	}
	return fmt.Sprintf("%d not verified.", unverified)
}

// incompleteHeadline gives no count, since a low one would read as good news.
func (r result) incompleteHeadline() string {
	undone := "not checked"
	if r.Compares {
		undone = "not compared"
	}
	if r.Has(finding.Untrusted) {
		return undone + ", because a manifest failed."
	}
	return undone + ", because the server could not be scanned."
}

// countsHeadline is for a review that saw all it was meant to.
func (r result) countsHeadline() string {
	if len(r.Findings) == 0 {
		return r.cleanHeadline()
	}
	var classes []string
	for _, c := range r.counts() {
		classes = append(classes, fmt.Sprintf("%d %s", c.N, c.Class))
	}
	headline := fmt.Sprintf("%s (%s)", plural(len(r.Findings), "finding"), strings.Join(classes, ", "))
	if len(r.Waived) > 0 {
		headline += fmt.Sprintf(", and %d waived", len(r.Waived))
	}
	return headline + "."
}

// cleanHeadline counts the tools, so that a review of nothing does not look like a pass.
func (r result) cleanHeadline() string {
	sought := "findings"
	if r.Compares {
		sought = "drift"
	}
	tools := 0
	for _, s := range r.Subjects {
		tools += s.Tools
	}
	if len(r.Waived) == 0 {
		return fmt.Sprintf("no %s in %s.", sought, plural(tools, "tool"))
	}
	waived := plural(len(r.Waived), "finding")
	return fmt.Sprintf("%s waived, and no other %s in %s.", waived, sought, plural(tools, "tool"))
}

// verdict says how the run ends and what to do about it. It is empty where the
// headline has said it all.
func (r result) verdict() string {
	if !r.complete() || len(r.Findings) == 0 {
		return ""
	}
	var verdict string
	switch failures := r.failures(); failures {
	case 0:
		verdict = "None of them fails this check."
	case len(r.Findings):
		verdict = "This fails the check."
	default:
		verdict = fmt.Sprintf("This fails the check, on %d of them.", failures)
	}
	if bump := r.bump(); bump != "" && bump != "none" {
		verdict += " The change calls for a " + bump + " version."
	}
	return verdict
}

// notes are the sentences that follow the verdict. They may hold a server's text.
func (r result) notes(advice Advice) []string {
	var notes []string
	for _, s := range r.Subjects {
		if standing := r.standing(s, advice); standing != "" {
			notes = append(notes, standing)
		}
	}
	if note := r.limitNote(); note != "" {
		notes = append(notes, note)
	}
	return notes
}

// standing says how far a subject can be relied on. It is empty where findings say that.
func (r result) standing(s review.Subject, advice Advice) string {
	switch {
	case s.Standing == review.NotJudged, s.Standing == review.Rejected, r.PerServer:
		return ""
	case s.Standing == review.Verified && r.aboutStanding():
		server := Describe(s.Server, s.Tools)
		day := s.ScannedAt.UTC().Format(time.DateOnly)
		return fmt.Sprintf("%s is verified: %s, scanned %s, signed by %s", s.Name, server, day, signer(s))
	case s.Standing == review.Verified:
		return fmt.Sprintf("The baseline %s is verified: signed by %s", s.Name, signer(s))
	case s.Standing == review.Unsigned:
		return fmt.Sprintf("The baseline %s was not verified: it is not signed.", s.Name)
	}
	howToRequire := phrase("; give ", advice.RequireTrust, " to require that")
	return fmt.Sprintf("The baseline %s was not verified%s.", s.Name, howToRequire)
}

// limitNote says what the report had no room for. It is empty if it shows everything.
func (r result) limitNote() string {
	var cuts []string
	if r.shortened > 0 {
		cuts = append(cuts, "shows "+plural(r.shortened, "finding")+" without values")
	}
	if r.omitted() > 0 {
		cuts = append(cuts, "leaves out "+plural(r.omitted(), "finding"))
	}
	if len(cuts) == 0 {
		return ""
	}
	return "This report has reached its size limit, so it " + strings.Join(cuts, " and ") +
		"; ssx diff shows all of one server."
}

// signer returns the fingerprint of the key that signed a subject, if one did.
func signer(s review.Subject) string {
	if s.Signer == nil {
		return ""
	}
	return keys.Fingerprint(s.Signer)
}
