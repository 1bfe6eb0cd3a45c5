package review

import (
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
	Across    Across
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
	// Consent is what a pin needs. A publisher who signs its own release needs nobody's, and ignores this.
	Consent Consent
	// Policy is the one to sign with the surface.
	Policy policy.Policy

	// ReleaseMismatch says how the surface differs from the release. That is a refusal.
	ReleaseMismatch *Result
	// PolicyFindings come from holding the surface to Policy. A violation is a refusal.
	PolicyFindings *Result
	// CheckFindings are the risky findings and the violations of package check.
	CheckFindings *Result
	// Changes are the differences from the pinned manifest.
	Changes *Result
	// WeakerPolicy says how the release's policy is weaker than the pinned one, which therefore stays.
	WeakerPolicy *Result
	// OutOfScope says why the release's signer cannot vouch for this server.
	OutOfScope error
}

// Consent is how much a pin needs from a person.
type Consent int

// The kinds of consent. The zero value asks for the most.
const (
	NeedsPrompt Consent = iota // A person must answer at a prompt, because there is new hidden text.
	NeedsYes                   // A person must agree, at a prompt or beforehand.
	NeedsNone                  // A publisher's signature stands in for the person.
)

// A Refusal says that something was judged and did not pass, as opposed to that ssx could not run.
type Refusal string

func (r Refusal) Error() string { return string(r) }
