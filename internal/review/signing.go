package review

import (
	"crypto/ed25519"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
)

// MayRecord decides whether a surface may be written to a manifest, signed or not.
// It may if it keeps to its policy. No waiver applies.
func (r Reviewer) MayRecord(p Proposal) Verdict {
	return holdToPolicy(p, r.Policy.Or(p.Stored))
}

// MaySign decides whether a surface may be signed, with which policy, and whose consent that takes.
func (r Reviewer) MaySign(p Proposal) Verdict {
	if mismatch := p.differencesFromRelease(); mismatch != nil {
		why := p.Release.File.Name + " does not vouch for all that the server offers, so nothing was signed"
		return Verdict{Refusal: Refusal(why), ReleaseMismatch: mismatch}
	}
	if r.mayCosign(p) {
		return r.judgeWaiting(p)
	}
	return r.judge(p)
}

// judge chooses the policy and the release that would be signed with the surface, and judges them together.
func (r Reviewer) judge(p Proposal) Verdict {
	changes := p.surfaceChanges()
	chosen, passedOver := r.choosePolicy(p, formerNames(changes))
	content := Content{Policy: chosen, From: r.chooseOrigin(p)}
	content.Forms, content.Sightings = r.chooseForms(p, chosen, changes)
	verdict := r.judgeWith(p, changes, content)
	verdict.WeakerPolicy = passedOver
	return verdict
}

func (r Reviewer) judgeWith(p Proposal, changes []finding.Finding, content Content) Verdict {
	earlier := p.Predecessor.origin()
	if err := checkNotOlder(content.From, earlier); err != nil && !p.AllowOlder {
		return Verdict{Refusal: fmt.Errorf("%w, and %w", err, ErrOlder)}
	}
	renames := formerNames(changes)
	changes = append(changes, content.Policy.Since(p.Stored, p.Surface, renames)...)
	hasNewRelease := p.Release != nil && !sameOrigin(content.From, earlier)
	if p.Pinned != nil && len(changes) == 0 && !p.Renew && !hasNewRelease && content.Policy.Equal(p.Stored) {
		// Only the further forms can differ, and each new one has had its own consent.
		return Verdict{Unchanged: p.sameForms(content.Forms), Consent: NeedsNone, Content: content}
	}
	verdict := holdToPolicy(p, content.Policy)
	if verdict.Refusal != nil {
		return verdict
	}
	verdict.Content = content
	verdict.Changes = p.changesToShow(changes)
	verdict.CheckFindings = r.checkBeforeSigning(p)
	if p.Release != nil {
		verdict.OutOfScope = r.checkScope(p.Release, p.Surface.Server.Name, r.carriedOrigin(p))
	}
	verdict.Consent, verdict.Doubt = r.consentFor(p, verdict, renames)
	return verdict
}

// consentFor decides how much a pin needs from a person.
func (r Reviewer) consentFor(p Proposal, verdict Verdict, renames map[string]string) (Consent, Refusal) {
	found := slices.Concat(verdict.CheckFindings.Findings, verdict.PolicyFindings.Findings)
	switch {
	case r.addsFlaggedText(p, found, renames):
		return NeedsPrompt, ErrFlaggedText
	case p.Unvouched != nil:
		return NeedsPrompt, ErrUnvouched
	case p.Release == nil, verdict.OutOfScope != nil:
		return NeedsYes, ""
	case verdict.weakensPolicy() && !p.TakeWeakerPolicy:
		// A publisher does not vouch for a weaker policy of the project's own.
		return NeedsYes, ""
	}
	return NeedsNone, ""
}

// chooseOrigin returns the release for a pin to record: the one that it is made from, or else the last one.
func (r Reviewer) chooseOrigin(p Proposal) *manifest.Origin {
	if p.Release != nil {
		return p.Release.origin()
	}
	return r.carriedOrigin(p)
}

// carriedOrigin returns the last release that was pinned from, with the keys that still vouch for it.
// Without any it only keeps older releases out. The pin is then untrusted, so all of the surface is reviewed again.
func (r Reviewer) carriedOrigin(p Proposal) *manifest.Origin {
	if p.Predecessor.origin() == nil {
		return nil
	}
	carried := r.withoutRevoked(p.Predecessor.origin())
	if len(p.Predecessor.Signers) == 0 {
		carried.Keys = nil
	}
	return carried
}

// CheckSigner returns an error unless a key may sign for the named server. It is the rule that
// [Reviewer.Admit] applies to a manifest's signer, for a key that has not signed that manifest yet.
func (r Reviewer) CheckSigner(key ed25519.PublicKey, server string) error {
	if err := r.Trust.Check(key, server, r.now()); err != nil {
		return fmt.Errorf("the key %s %w", keys.Fingerprint(key), err)
	}
	return nil
}

func (r Reviewer) checkBeforeSigning(p Proposal) *Result {
	found := only(check.Surface(p.Surface), finding.Risky, finding.Violation)
	found = append(found, p.Across.After...)
	// The user's choice of failing classes is about drift, so only the waivers apply.
	return Gate{waivers: r.Gate.waivers}.result(p.Name, p.Surface, found)
}

// holdToPolicy begins a verdict, which is a refusal if the surface violates the policy.
func holdToPolicy(p Proposal, chosen policy.Policy) Verdict {
	gate := Gate{failOn: []finding.Class{finding.Violation}}
	verdict := Verdict{PolicyFindings: gate.result(p.Name, p.Surface, chosen.Check(p.Surface))}
	verdict.Policy = chosen
	if len(verdict.PolicyFindings.Failing()) > 0 {
		verdict.Refusal = Refusal("nothing was written, because the surface violates the policy")
	}
	return verdict
}

// choosePolicy prefers the project's policy, then the publisher's, then the stored one.
// It passes over a publisher's policy that is weaker than the stored one, and says how it is.
func (r Reviewer) choosePolicy(p Proposal, renames map[string]string) (chosen policy.Policy, passedOver *Result) {
	if r.Policy != nil {
		return r.Policy, nil
	}
	stored := p.Stored.Renamed(p.Surface, renames)
	published := p.Release.Policy()
	if len(published) == 0 {
		return stored, nil
	}
	published = published.ForServer(p.Release.Surface().Server.Name, p.Surface.Server.Name)
	weakened := withRule(published.Since(p.Stored, p.Surface, renames), finding.PolicyWeakened)
	if len(weakened) == 0 || p.TakeWeakerPolicy {
		return published, nil
	}
	// A tool that the stored policy does not cover still gets the publisher's limits.
	return stored.FilledFrom(published, p.Surface), Gate{}.comparison(p.Release, p.Surface, weakened)
}

// differencesFromRelease returns nil if there is no release, or if it covers the whole surface.
func (p Proposal) differencesFromRelease() *Result {
	if p.Release == nil {
		return nil
	}
	// Even a warning counts, since that can mean a part that the publisher did not sign.
	differences := p.Release.differencesFrom(p.Surface)
	if len(differences) == 0 {
		return nil
	}
	return Gate{failOn: finding.Classes()}.comparison(p.Release, p.Surface, differences)
}

func (p Proposal) surfaceChanges() []finding.Finding {
	if p.Pinned == nil {
		return nil
	}
	return p.Pinned.differencesFrom(p.Surface)
}

// changesToShow leaves hidden and suspect text out, because the findings of the checks show it.
func (p Proposal) changesToShow(changes []finding.Finding) *Result {
	if p.Pinned == nil {
		return nil
	}
	shown := slices.DeleteFunc(changes, flagsText)
	return Gate{}.comparison(p.Pinned, p.Surface, shown)
}

// Differences compares two surfaces, and leaves out what is only cosmetic.
func Differences(before, after *manifest.Surface) []finding.Finding {
	return slices.DeleteFunc(diff.Surfaces(before, after), func(f finding.Finding) bool {
		return f.Rule.Class() == finding.Cosmetic
	})
}
