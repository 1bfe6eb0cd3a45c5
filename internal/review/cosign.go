package review

import (
	"crypto/ed25519"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

// AdmitWaiting is [Reviewer.Admit] for a pin that has a trusted signature, and may need more.
// It returns nil for any other file, since a new pin can simply take its place.
func (r Reviewer) AdmitWaiting(file File) *Trusted {
	r.Expect.Threshold = 1
	waiting, _ := r.Admit(file)
	return waiting
}

// JustSigned returns a pin that this run has signed with a trusted key, with its file and its signers.
func (r Reviewer) JustSigned(m *manifest.Manifest) (*Trusted, error) {
	data, err := m.Encode()
	return &Trusted{Manifest: m, File: File{Data: data}, Signers: r.signersOf(m)}, err
}

// Missing returns how many more trusted keys must sign a pin before it takes effect.
func (r Reviewer) Missing(pin *Trusted) int {
	return max(0, r.Expect.Threshold-len(pin.trustedSigners()))
}

// mayCosign reports whether the waiting pin can stand for the proposal.
// Whatever it says that a person is not shown must be what a new pin would say.
func (r Reviewer) mayCosign(p Proposal) bool {
	if p.Waiting == nil || p.Waiting.Covers(p.Surface) != nil {
		return false
	}
	if r.Policy != nil && !r.Policy.Equal(p.Waiting.Policy()) {
		return false
	}
	if p.DropForms && len(p.Waiting.Release().Forms) > 0 {
		return false
	}
	// After the threshold is raised, the pin that waits is the current one.
	if p.Waiting.Mark.Digest == p.Predecessor.digest() {
		return true
	}
	waiting := p.Waiting.Release()
	// Without its keys, a later revocation of the publisher would not reach the pin.
	origin := r.chooseOrigin(p)
	dropsKeys := sameRelease(origin, waiting.From) && !sameOrigin(origin, waiting.From)
	dropsOrigin := dropsKeys || waiting.From == nil && p.Predecessor.origin() != nil
	vouchesForOthers := slices.ContainsFunc(waiting.PreviousSigners, func(key ed25519.PublicKey) bool {
		return p.Predecessor == nil || !hasKey(p.Predecessor.Signers, key)
	})
	return waiting.Previous == p.Predecessor.digest() && !dropsOrigin && !vouchesForOthers
}

// judgeWaiting is [Reviewer.MaySign] for the waiting pin. A second approver is shown all that the first was.
func (r Reviewer) judgeWaiting(p Proposal) Verdict {
	own := r.judge(p)

	waiting := p
	waiting.Surface = p.Waiting.Surface()
	waiting.Release = nil
	waiting.Renew = true
	changes := waiting.surfaceChanges()
	recorded := p.Waiting.Release()
	content := Content{Policy: p.Waiting.Policy(), From: recorded.From, Forms: recorded.Forms}
	content.Sightings = r.judgeSightings(waiting, content.Policy, waiting.carriedForms(changedTools(changes)), recorded.Forms)
	verdict := r.judgeWith(waiting, changes, content)
	verdict.Cosign = true
	doubted := slices.IndexFunc(content.Sightings, func(s Sighting) bool { return s.Doubt != "" })
	switch {
	case verdict.Refusal != nil:
	case doubted >= 0:
		// A signature covers all of the waiting pin.
		sighting := content.Sightings[doubted]
		verdict.Refusal = fmt.Errorf("the waiting pin holds %.80q, and %w", sighting.Form.Name(), sighting.Doubt)
	case verdict.Consent == NeedsPrompt:
	case p.Release != nil && own.Consent == NeedsNone && !own.Unchanged && own.Policy.Equal(verdict.Policy) && sameOrigin(own.From, verdict.From):
		verdict.Consent = NeedsNone
	case r.Policy == nil && verdict.weakensPolicy():
		verdict.Consent = NeedsPrompt
		verdict.Doubt = ErrWeakerPolicy
	}
	return verdict
}

func (v Verdict) weakensPolicy() bool {
	return v.Changes != nil && len(withRule(v.Changes.Findings, finding.PolicyWeakened)) > 0
}
