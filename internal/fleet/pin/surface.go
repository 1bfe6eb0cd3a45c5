package pin

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// signWithConsent shows once what would be signed for some servers, and signs it with the consent that review calls for.
func (r *Run) signWithConsent(group []*draft) {
	if d := group[0]; d.verdict.Unchanged {
		d.err = r.leaveUnchanged(d)
		return
	}
	err := r.consentToSurface(group)
	for _, d := range group {
		d.err = err
		if err == nil {
			d.err = r.write(d)
		}
	}
}

func (r *Run) leaveUnchanged(d *draft) error {
	r.say("%s is unchanged.", d.server.Name)
	if r.options.Reason != "" {
		r.options.Warn("the reason is not recorded for " + d.server.Name + ", since it gets no new pin")
	}
	if d.unvouched != nil {
		r.options.Warn(fmt.Sprintf("%s has no signed release to record: %v", d.server.Name, d.unvouched))
	}
	r.options.Console.Note(d.server.Reviewer.NewlySuspect(d.surface, d.across))
	return r.repairNewest(d)
}

func (r *Run) consentToSurface(group []*draft) error {
	d := group[0]
	verdict := d.verdict
	if verdict.Consent == review.NeedsNone {
		r.options.Console.Note(verdict.Changes)
		r.options.Console.Note(verdict.CheckFindings)
		if d.release != nil {
			r.say("%s matches %s.", d.server.Name, report.Release(d.release))
		}
		return nil
	}
	if err := r.show(group); err != nil {
		return err
	}
	if verdict.Consent == review.NeedsYes {
		return r.agree(question{text: "Sign " + namesOf(group) + "?", kind: aboutSurface})
	}
	if !r.canAsk() {
		return fmt.Errorf("it is not pinned, because %w", verdict.Doubt)
	}
	return r.agree(question{text: "Sign " + namesOf(group) + ", " + questionFor[verdict.Doubt] + "?"})
}

// questionFor has the end of the question that settles each doubt.
var questionFor = map[review.Refusal]string{
	review.ErrFlaggedText:  "with its new hidden or suspect text",
	review.ErrUnvouched:    "which its publisher has not signed",
	review.ErrWeakerPolicy: "with its weaker policy",
}

// show lays out what a person is asked to sign. What should give them pause
// comes last and outside the pager, right above the question.
func (r *Run) show(group []*draft) error {
	d := group[0]
	showLong := r.options.Console.Show
	if r.canAsk() && !r.agreedToAll[aboutSurface] {
		showLong = r.options.Console.Page
	}
	if err := showLong("\n" + r.describe(d) + "\n"); err != nil {
		return err
	}
	said := remarks(d)
	if len(group) > 1 {
		said = append(said, "This is the same for "+namesOf(group)+".")
	}
	text := ""
	for _, remark := range said {
		text += safetext.Defuse(safetext.Line(remark)) + "\n"
	}
	if !d.verdict.CheckFindings.IsEmpty() {
		text += r.render(d.verdict.CheckFindings) + "\n"
	}
	return r.options.Console.Show(text)
}

// describe lays out the changes, or the first time the whole surface.
func (r *Run) describe(d *draft) string {
	switch {
	case d.verdict.Changes != nil:
		return r.render(d.verdict.Changes)
	case d.verdict.Cosign:
		return report.Manifest(d.waiting.Manifest, r.options.Console.Style)
	}
	return report.Surface(d.surface, nil, r.options.Console.Style)
}

// sameQuestion is equal for two drafts if a person would be shown the same of both, but for the server's name and version.
func sameQuestion(d *draft) string {
	verdict := d.verdict
	if verdict.Consent == review.NeedsNone || verdict.Cosign && verdict.Changes == nil {
		return "only " + d.server.Name
	}
	var surface manifest.Surface
	if verdict.Changes == nil {
		surface = *d.surface
		surface.Server = manifest.Server{}
	}
	shown, err := json.Marshal([]any{
		surface, withoutPlaces(verdict.Changes), withoutPlaces(verdict.CheckFindings), remarks(d), verdict.Doubt,
	})
	if err != nil {
		return "only " + d.server.Name
	}
	return canon.Digest(shown)
}

// withoutPlaces returns a result's findings and waived findings, less their servers and files.
func withoutPlaces(result *review.Result) [][]finding.Finding {
	if result == nil {
		return nil
	}
	lists := [][]finding.Finding{slices.Clone(result.Findings), slices.Clone(result.Waived)}
	for _, list := range lists {
		for i := range list {
			list[i].Server = ""
			list[i].File = ""
		}
	}
	return lists
}

// remarks says who has vouched for the surface so far, and who has not.
func remarks(d *draft) []string {
	verdict := d.verdict
	var said []string
	switch {
	case verdict.Cosign:
		said = append(said, "This pin waits for your signature: "+strings.Join(report.Approval(d.waiting), "; ")+".")
	case d.waitingFile.Data != nil:
		said = append(said, d.waitingFile.Name+" is for something else, and will be replaced.")
	}
	switch {
	case verdict.OutOfScope != nil:
		said = append(said, verdict.OutOfScope.Error()+".")
	case d.release != nil:
		said = append(said, "It matches "+report.Release(d.release)+".")
	case d.unvouched != nil:
		said = append(said, "No signed release accounts for this: "+d.unvouched.Error()+".")
	}
	return said
}
