package review

import (
	"crypto/ed25519"
	"slices"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Proposal is a surface that someone wants to sign.
type Proposal struct {
	// Name is that of the file or the server that the surface came from.
	Name    string
	Surface *manifest.Surface
	// Stored is the policy that the surface has so far, if any.
	Stored policy.Policy

	// The rest is for a pin. Pinned is the manifest that it would replace, if one is trusted.
	Pinned    *Trusted
	NewLaunch bool
	// Release is a publisher's manifest that is offered in place of consent.
	Release *Trusted
	// TakeWeakerPolicy is set once a person has accepted the release's weaker policy at a prompt.
	TakeWeakerPolicy bool
}

// A Verdict says whether a proposal may be signed, and what a person has to see first.
// Each result is nil where it does not apply.
type Verdict struct {
	// Refusal is set if no consent can make the proposal acceptable.
	Refusal error
	// Unchanged is set if the pinned manifest already says all of it.
	Unchanged bool
	// Consent is what a pin needs. Whoever signs their own release consents by doing so.
	Consent Consent
	// Policy is the one to sign with the surface.
	Policy policy.Policy

	// Objections are what a release or the policy has against the surface. Those that fail cause the refusal.
	Objections *Result
	// Concerns are the risky findings and the violations of package check.
	Concerns *Result
	// Changes are the differences from the pinned manifest.
	Changes *Result
	// Weakening says how the release's policy is weaker than the pinned one, which therefore stays.
	Weakening *Result
	// OutOfScope says why the release's signer cannot vouch for this server. It follows "the key".
	OutOfScope error
}

// Consent is how much a signature needs from a person.
type Consent int

// The kinds of consent. The zero value asks for the most.
const (
	Answer    Consent = iota // A person must answer at a prompt, because there is new hidden text.
	Agreement                // A person must agree, at a prompt or beforehand.
	Vouched                  // A publisher's signature stands in for the person.
)

// A Refusal says that something was judged and did not pass, as opposed to that ssx could not run.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// MayRecord decides whether a surface may be written to a manifest at all: it must keep to its policy.
func (r Reviewer) MayRecord(p Proposal) Verdict {
	verdict := Verdict{Policy: r.PolicyOr(p.Stored)}
	verdict.holdToPolicy(p)
	return verdict
}

// MaySign decides whether a surface may be signed, with which policy, and whose consent that takes.
func (r Reviewer) MaySign(p Proposal) Verdict {
	if mismatch := p.differencesFromRelease(); mismatch != nil {
		why := p.Release.File.Name + " does not vouch for all that the server offers, so nothing was signed"
		return Verdict{Refusal: Refusal(why), Objections: mismatch}
	}
	var verdict Verdict
	changes := p.surfaceChanges()
	renames := formerNames(changes)
	verdict.Policy, verdict.Weakening = r.choosePolicy(p, renames)
	changes = append(changes, verdict.Policy.Since(p.Stored, p.Surface, renames)...)
	if p.Pinned != nil {
		verdict.Unchanged = len(changes) == 0 && !p.NewLaunch && verdict.Policy.Equal(p.Stored)
		// Hidden text is shown once, among the concerns.
		shown := slices.DeleteFunc(slices.Clone(changes), func(f finding.Finding) bool { return f.Rule == finding.TextHidden })
		verdict.Changes = Gate{}.comparison(p.Pinned.File.Name, p.Surface, shown)
	}
	if verdict.Unchanged {
		return verdict
	}
	verdict.holdToPolicy(p)
	if verdict.Refusal != nil {
		return verdict
	}

	concerns := only(check.Surface(p.Surface), finding.Risky, finding.Violation)
	// The user's choice of failing classes is about drift. Only a waiver sets a concern aside.
	verdict.Concerns = Gate{waivers: r.Gate.waivers}.result(p.Name, p.Surface, concerns)
	if p.Release != nil {
		verdict.OutOfScope = r.MayVouch(p.Release.Signature().Key, p.Surface.Server.Name)
	}
	// The project's own policy may be weaker, and a rename may take a tool out from under the pinned one.
	// A publisher vouches for neither.
	weakens := !p.TakeWeakerPolicy && len(withRule(changes, finding.PolicyWeakened)) > 0
	switch {
	case r.addsHiddenText(p, slices.Concat(concerns, verdict.Objections.Findings), renames):
		verdict.Consent = Answer
	case p.Release == nil || verdict.OutOfScope != nil || weakens:
		verdict.Consent = Agreement
	default:
		verdict.Consent = Vouched
	}
	return verdict
}

// MayVouch returns nil if a key is trusted for the named server. The error follows "the key".
func (r Reviewer) MayVouch(key ed25519.PublicKey, server string) error {
	return r.Trust.Check(key, server, r.now())
}

// holdToPolicy refuses a surface that violates the verdict's policy. No waiver applies.
func (v *Verdict) holdToPolicy(p Proposal) {
	gate := Gate{failOn: []finding.Class{finding.Violation}}
	v.Objections = gate.result(p.Name, p.Surface, v.Policy.Check(p.Surface))
	if len(v.Objections.Failing()) > 0 {
		v.Refusal = Refusal("nothing was written, because the surface violates the policy")
	}
}

// choosePolicy prefers the project's policy, then the publisher's, then the stored one.
// It passes over a publisher's policy that is weaker than the stored one, and says how it is.
func (r Reviewer) choosePolicy(p Proposal, renames map[string]string) (chosen policy.Policy, weakening *Result) {
	published := p.Release.Policy()
	if r.Policy != nil || len(published) == 0 {
		return r.PolicyOr(p.Stored), nil
	}
	published = published.ForServer(p.Release.Surface().Server.Name, p.Surface.Server.Name)
	weakened := withRule(published.Since(p.Stored, p.Surface, renames), finding.PolicyWeakened)
	if len(weakened) == 0 || p.TakeWeakerPolicy {
		return published, nil
	}
	return p.Stored, Gate{}.comparison(p.Release.File.Name, p.Surface, weakened)
}

// differencesFromRelease returns nil if there is no release, or if it covers the whole surface.
func (p Proposal) differencesFromRelease() *Result {
	if p.Release == nil {
		return nil
	}
	// Even a warning counts, since that can mean a part that the publisher did not sign.
	differences := Differences(p.Release.Surface(), p.Surface)
	if len(differences) == 0 {
		return nil
	}
	return Gate{failOn: finding.Classes()}.comparison(p.Release.File.Name, p.Surface, differences)
}

func (p Proposal) surfaceChanges() []finding.Finding {
	if p.Pinned == nil {
		return nil
	}
	return Differences(p.Pinned.Surface(), p.Surface)
}

// Differences compares two surfaces, and leaves out what is only cosmetic.
func Differences(before, after *manifest.Surface) []finding.Finding {
	return slices.DeleteFunc(diff.Surfaces(before, after), func(f finding.Finding) bool {
		return f.Rule.Class() == finding.Cosmetic
	})
}
