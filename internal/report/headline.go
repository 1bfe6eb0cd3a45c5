package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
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
	return clip(cmp.Or(subject.Server.Name, subject.Name), maxNameLength)
}

// titleWithVersions adds both versions to the title of one comparison.
func (r result) titleWithVersions() string {
	if !r.Compares || r.PerServer || len(r.Subjects) != 1 || !r.complete() {
		return r.title()
	}
	return r.title() + phrase(" ", versions(r.Subjects[0]), "")
}

// versions names the baseline's version and the one that it was compared with, once if they are equal. It is empty if neither has one.
func versions(s review.Subject) string {
	if s.Server.Version == "" && s.ComparedVersion == "" {
		return ""
	}
	const none = "(no version)"
	before := clip(cmp.Or(s.Server.Version, none), maxNameLength)
	after := clip(cmp.Or(s.ComparedVersion, none), maxNameLength)
	if s.Server.Version == s.ComparedVersion {
		return before
	}
	return before + " → " + after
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
