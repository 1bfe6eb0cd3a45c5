package pin

import (
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// signWithConsent shows what would be signed, and signs it with the consent that review calls for.
func (r *Run) signWithConsent(d *draft) error {
	verdict, err := r.decide(d)
	if err != nil {
		return err
	}
	if verdict.Unchanged {
		return r.leaveUnchanged(d)
	}
	r.options.Console.Note(verdict.ReleaseMismatch)
	r.options.Console.Note(verdict.PolicyFindings)
	if verdict.Refusal != nil {
		return verdict.Refusal
	}
	if err := r.consentToSurface(d, verdict); err != nil {
		return err
	}
	return r.write(d, verdict)
}

func (r *Run) leaveUnchanged(d *draft) error {
	r.say("%s is unchanged.", d.server.Name)
	if d.unvouched != nil {
		r.options.Warn(fmt.Sprintf("%s has no signed release to record: %v", d.server.Name, d.unvouched))
	}
	r.options.Console.Note(d.server.Reviewer.NewlySuspect(d.surface, d.across))
	return r.repairNewest(d)
}

// decide gets review's verdict. If a release's policy is weaker, a person may choose to take it.
func (r *Run) decide(d *draft) (review.Verdict, error) {
	proposal := review.Proposal{
		Name:        d.server.Name,
		Surface:     d.surface,
		Stored:      d.pinned.Policy(),
		Pinned:      d.pinnedDefinitions(),
		Predecessor: d.predecessor,
		Waiting:     d.waiting,
		// A pin that only watch knows to be outdated looks unchanged from here, so going back always makes a link.
		Renew:      d.hasNewLaunch() || r.options.Lifetime > 0 || r.options.AllowOlder,
		Across:     d.across,
		Release:    d.release,
		Unvouched:  d.unvouched,
		AllowOlder: r.options.AllowOlder,
	}
	verdict := d.server.Reviewer.MaySign(proposal)
	if verdict.WeakerPolicy == nil {
		return verdict, nil
	}
	if err := r.options.Console.Show("\n" + r.render(verdict.WeakerPolicy) + "\n"); err != nil {
		return review.Verdict{}, err
	}
	if r.canAsk() && r.options.Console.Ask("Take this weaker policy for "+d.server.Name+"?") {
		proposal.TakeWeakerPolicy = true
		return d.server.Reviewer.MaySign(proposal), nil
	}
	r.say("%s keeps its pinned policy. A weaker one is taken only by an answer at the prompt.", d.server.Name)
	return verdict, nil
}

func (r *Run) consentToSurface(d *draft, verdict review.Verdict) error {
	if verdict.Consent == review.NeedsNone {
		r.options.Console.Note(verdict.Changes)
		r.options.Console.Note(verdict.CheckFindings)
		r.say("%s matches %s.", d.server.Name, report.Release(d.release))
		return nil
	}
	if err := r.options.Console.Show(r.describe(d, verdict)); err != nil {
		return err
	}
	if verdict.Consent == review.NeedsYes {
		return r.agree("Sign " + d.server.Name + "?")
	}
	if !r.canAsk() {
		return fmt.Errorf("it is not pinned, because %w", verdict.Doubt)
	}
	return r.agree("Sign " + d.server.Name + ", " + questionFor[verdict.Doubt] + "?")
}

// questionFor has the end of the question that settles each doubt.
var questionFor = map[review.Refusal]string{
	review.ErrFlaggedText:  "with its new hidden or suspect text",
	review.ErrUnvouched:    "which its publisher has not signed",
	review.ErrWeakerPolicy: "with its weaker policy",
}

// describe lays out what a person is asked to sign: the changes, or the first time the whole surface.
// What should give them pause comes last, right above the question.
func (r *Run) describe(d *draft, verdict review.Verdict) string {
	text := "\n"
	switch {
	case verdict.Changes != nil:
		text += r.render(verdict.Changes) + "\n"
	case verdict.Cosign:
		text += report.Manifest(d.waiting.Manifest, r.options.Console.Style) + "\n"
	default:
		text += report.Surface(d.surface, nil, r.options.Console.Style) + "\n"
	}
	for _, remark := range remarks(d, verdict) {
		text += safetext.Defuse(safetext.Line(remark)) + "\n"
	}
	if !verdict.CheckFindings.IsEmpty() {
		text += r.render(verdict.CheckFindings) + "\n"
	}
	return text
}

// remarks says who has vouched for the surface so far, and who has not.
func remarks(d *draft, verdict review.Verdict) []string {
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

func (r *Run) render(result *review.Result) string {
	return report.Text.Render(result, r.options.Console.Style)
}
