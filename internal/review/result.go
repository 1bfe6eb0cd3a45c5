package review

import (
	"crypto/ed25519"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Result is what a review found. It states facts, and package report words them.
type Result struct {
	Subjects []Subject
	// Compares is set if each subject is a baseline, which a surface had to match.
	Compares bool
	// Source is what a single baseline was compared with.
	Source File
	// SourceIsUnverified is set if the baseline had to be trusted, and the source is a manifest that is not.
	SourceIsUnverified bool
	// PerServer is set if the subjects are servers that were reviewed one by
	// one, so that the failure of one leaves the others' findings complete.
	PerServer bool

	Findings []finding.Finding
	Waived   []finding.Finding

	waivers waiverUse
}

// A File is an input to a review. A live server has a name and no data.
type File struct {
	Name string
	Data []byte

	// InPackage is set for a manifest that was taken out of a package.
	InPackage bool
	// Fetched is set for a manifest from the network, which must be trusted whatever it is used for.
	Fetched bool
	// Origin and Package, where set, are what a fetched manifest must say of its server.
	Origin, Package string
	// History is set for the pin of a project's server.
	History *History
}

// A Subject is a manifest or a surface that was reviewed.
type Subject struct {
	File
	Server    manifest.Server
	Tools     int
	ScannedAt time.Time
	// ComparedVersion is the version of the surface that it was compared with, if there was one.
	ComparedVersion string
	// Signer is the key whose signature holds, or nil. Standing says whether it is trusted.
	Signer   ed25519.PublicKey
	Standing Standing
	// Signers has every signature that holds.
	Signers []Signer
	// Mark is set for a pin that is trusted.
	Mark Mark
	// Release is the signed release that a server has drifted to, if its publisher has one.
	Release *SignedRelease
	// Withheld is how many of a drifted server's tools guard withholds. It is nil where guard is not set up.
	Withheld *int
}

// A Signer is a key whose signature on a subject holds.
type Signer struct {
	Key ed25519.PublicKey
	// Name is the key's comment in the trust list, or empty.
	Name string
	// Trusted is set if the signature counts for the subject's server.
	Trusted bool
	Revoked bool
}

// A Standing says how far a subject can be relied on.
type Standing int

// The standings.
const (
	NotJudged  Standing = iota // the review did not ask who vouches for it
	Rejected                   // it had to pass and did not; a finding says why
	Unsigned                   // it served as a lock file, and nobody signed it
	Unverified                 // it served as a lock file, and its signature was not accepted
	Verified                   // a trusted key signed it, and it is what was expected
)

// Merge joins the results for single servers into one.
func Merge(results []*Result) *Result {
	all := &Result{Compares: true, PerServer: true}
	for _, r := range results {
		all.Subjects = append(all.Subjects, r.Subjects...)
		all.Findings = append(all.Findings, r.Findings...)
		all.Waived = append(all.Waived, r.Waived...)
		all.waivers.merge(r.waivers)
	}
	return all
}

// Failing returns the findings that fail the run.
func (r *Result) Failing() []finding.Finding {
	var failing []finding.Finding
	for _, f := range r.Findings {
		if f.Fails {
			failing = append(failing, f)
		}
	}
	return failing
}

// IsEmpty reports whether nothing was found, not even something that is waived.
func (r *Result) IsEmpty() bool {
	return len(r.Findings) == 0 && len(r.Waived) == 0
}

// Has reports whether a finding that is not waived is in one of the classes.
func (r *Result) Has(classes ...finding.Class) bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool {
		return slices.Contains(classes, f.Rule.Class())
	})
}

// WasCompared reports whether every manifest passed and every server answered.
func (r *Result) WasCompared() bool {
	return !r.Has(finding.Untrusted, finding.Unreachable)
}

// A State sums up a result. Alerts and metrics use these words.
type State string

// The states.
const (
	Clean       State = "clean"
	Drift       State = "drift"
	Untrusted   State = "untrusted"
	Unreachable State = "unreachable"
)

// State returns the worst thing that fails. A finding on one server outweighs
// another server that could not be scanned.
func (r *Result) State() State {
	if r.Has(finding.Untrusted) {
		return Untrusted
	}
	state := Clean
	for _, f := range r.Findings {
		if !f.Fails {
			continue
		}
		if f.Rule.Class() != finding.Unreachable {
			return Drift
		}
		state = Unreachable
	}
	return state
}
