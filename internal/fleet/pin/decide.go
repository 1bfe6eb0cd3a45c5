package pin

import "github.com/ssx-mcp/ssx/internal/review"

// decide gets review's verdict on a draft, and returns its refusal. On the way, a person
// may take a release's weaker policy, and approve what only guard has seen.
func (r *Run) decide(d *draft) (err error) {
	proposal := r.propose(d)
	d.verdict = d.server.Reviewer.MaySign(proposal)
	if d.verdict.WeakerPolicy != nil {
		proposal.TakeWeakerPolicy, err = r.offerWeakerPolicy(d)
		if err != nil {
			return err
		}
		d.verdict = d.server.Reviewer.MaySign(proposal)
	}
	if len(d.verdict.Sightings) > 0 {
		proposal.Accepted, err = r.reviewSightings(d)
		if err != nil {
			return err
		}
		d.verdict = d.server.Reviewer.MaySign(proposal)
	}
	if d.waiting != nil && !d.verdict.Cosign {
		r.warnOfLostPolicy(d)
	}
	r.options.Console.Note(d.verdict.ReleaseMismatch)
	r.options.Console.Note(d.verdict.PolicyFindings)
	return d.verdict.Refusal
}

func (r *Run) propose(d *draft) review.Proposal {
	return review.Proposal{
		Name:        d.server.Name,
		Surface:     d.surface,
		Stored:      d.server.Reviewer.PolicyToCarry(d.pinned, d.predecessor),
		Pinned:      d.pinnedDefinitions(),
		Predecessor: d.predecessor,
		Waiting:     d.waiting,
		// A pin that only watch knows to be outdated looks unchanged from here, so going back always makes a link.
		Renew:        d.hasNewLaunch() || r.options.Lifetime > 0 || r.options.AllowOlder,
		Across:       d.across,
		Release:      d.release,
		Unvouched:    d.unvouched,
		AllowOlder:   r.options.AllowOlder,
		Sighted:      d.sighted,
		TakeNewTools: r.options.Yes && r.options.Pending,
		DropForms:    r.options.DropForms,
	}
}

// offerWeakerPolicy shows how a release's policy is weaker, and reports whether a person takes it.
func (r *Run) offerWeakerPolicy(d *draft) (bool, error) {
	if err := r.options.Console.Show("\n" + r.render(d.verdict.WeakerPolicy) + "\n"); err != nil {
		return false, err
	}
	if r.canAsk() && r.ask(question{text: "Take this weaker policy for " + d.server.Name + "?"}) {
		return true, nil
	}
	r.say("%s keeps its pinned policy. A weaker one is taken only by an answer at the prompt.", d.server.Name)
	return false, nil
}
