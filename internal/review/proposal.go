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
	Pinned *Trusted
	// Predecessor is the pin that it would follow in the chain, trusted or not.
	Predecessor *Predecessor
	// Waiting is a pin of the same launch that is short of the project's threshold.
	Waiting *Trusted
	// Renew asks for a new pin even if the surface is the same, as a new launch or a new expiry does.
	Renew  bool
	Across Across

	// Release is a publisher's manifest that is offered in place of consent.
	Release *Trusted
	// Unvouched says why a publisher that the project follows has no release for the surface.
	Unvouched error
	// AllowOlder is set if the user has said that the release may be older than the last.
	AllowOlder bool
	// TakeWeakerPolicy is set once a person has accepted the release's weaker policy at a prompt.
	TakeWeakerPolicy bool

	// Sighted are the tools that guard has withheld from the server. Accepted are those that a person has approved at a prompt.
	Sighted, Accepted []manifest.Definition
	// TakeNewTools is set if the user has agreed beforehand to sighted tools that are new.
	TakeNewTools bool
	// DropForms withdraws the approval of all that the scan does not show.
	DropForms bool
}

// A Verdict says whether a proposal may be signed, and what a person has to see first.
// Each result is nil where it does not apply.
type Verdict struct {
	// Refusal is set if no consent can make the proposal acceptable.
	Refusal error
	// Unchanged is set if the pinned manifest already says all of it.
	Unchanged bool
	// Cosign is set if the waiting pin says all of it, and so is the thing to sign.
	Cosign bool
	// Consent is what a pin needs. A publisher who signs its own release needs nobody's, and ignores this.
	Consent Consent
	// Doubt is why a pin needs a prompt.
	Doubt Refusal
	Content

	// ReleaseMismatch says how the surface differs from the release. That is a refusal.
	ReleaseMismatch *Result
	// PolicyFindings come from holding the surface to Policy. A violation is a refusal.
	PolicyFindings *Result
	// CheckFindings are the risky findings and the violations of package check, and what the other servers add.
	CheckFindings *Result
	// Changes are the differences from the pinned manifest.
	Changes *Result
	// WeakerPolicy says how the release's policy is weaker than the pinned one, which therefore stays.
	WeakerPolicy *Result
	// OutOfScope says why the release's signer cannot vouch for this server.
	OutOfScope error
}

// Content is what is signed with a surface.
type Content struct {
	Policy policy.Policy
	// From is the release for a pin to record.
	From *manifest.Origin
	// Forms are the further forms for a pin to hold. Sightings says which new ones are among them.
	Forms     []manifest.Definition
	Sightings []Sighting
}

// Consent is how much a pin needs from a person.
type Consent int

// The kinds of consent. The zero value asks for the most.
const (
	NeedsPrompt Consent = iota // A person must answer at a prompt. The verdict's Doubt says why.
	NeedsYes                   // A person must agree, at a prompt or beforehand.
	NeedsNone                  // A publisher's signature stands in for the person, or the person has agreed already.
)

// A Refusal says that something was judged and did not pass, as opposed to that ssx could not run.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The doubts that only an answer at the prompt can settle.
const (
	ErrFlaggedText  = Refusal("new hidden or suspect text is signed only by an answer at the prompt, or under a waiver")
	ErrUnvouched    = Refusal("a surface that its publisher has not signed needs an answer at the prompt")
	ErrWeakerPolicy = Refusal("the waiting pin has a weaker policy, which is signed only by an answer at the prompt")
)
