package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// Opened is what an input holds.
type Opened struct {
	Surface *manifest.Surface
	// Manifest and Policy are nil unless the input is a manifest.
	Manifest *manifest.Manifest
	Policy   policy.Policy
	// Trusted is set if the manifest had to be trusted.
	Trusted *Trusted
}

// dropText forgets the bytes of the manifest's file, which can be as large as the surface itself.
func (o Opened) dropText() {
	if o.Trusted != nil {
		o.Trusted.File.Data = nil
	}
}

// Open returns what an input holds. A strict reviewer opens only a trusted manifest.
// Any other also opens a server, a list of tools, or a manifest that is merely intact.
func (r Reviewer) Open(in Input, withResources bool) (Opened, error) {
	if !r.requiresTrust() {
		return r.openIntact(in, withResources)
	}
	return r.openTrusted(in)
}

func (r Reviewer) openTrusted(in Input) (Opened, error) {
	trusted, err := r.Admit(in.File)
	if err != nil {
		return Opened{}, fmt.Errorf("%s: %w", in.Name, err)
	}
	return Opened{Surface: trusted.Surface(), Manifest: trusted.Manifest, Policy: trusted.Policy(), Trusted: trusted}, nil
}

// requiresTrust is also true wherever something is expected of a manifest.
// To expect it of a file that anyone could have written would check nothing.
func (r Reviewer) requiresTrust() bool {
	want := r.Expect
	expects := cmp.Or(want.ServerName, want.ServerVersion, want.MinVersion, want.Package) != "" ||
		want.MaxAge != 0 || want.Threshold != 0 || len(want.Artifacts) > 0
	return r.Strict || expects || len(r.Launches) > 0
}

// openIntact asks of a manifest only that it is unaltered and that its signer is not revoked.
// One from the network must be trusted too, though what is expected of a baseline does not apply to it.
func (r Reviewer) openIntact(in Input, withResources bool) (Opened, error) {
	if in.Fetched {
		return Reviewer{Trust: r.Trust, Expect: verify.Expect{Threshold: r.Expect.Threshold}}.openTrusted(in)
	}
	if !in.IsManifest {
		surface, err := in.Capture(withResources)
		return Opened{Surface: surface}, err
	}
	m, err := verify.Intact(in.Data, r.Trust)
	if err != nil {
		return Opened{}, fmt.Errorf("%s: %w", in.Name, err)
	}
	return Opened{Surface: m.Surface(), Manifest: m, Policy: policy.Stored(m, in.Name, in.Data)}, nil
}

// ReadRevoked returns a manifest that was refused for a revoked key, to be shown and never to be used.
// It returns nil if the refusal has another cause, or if the manifest is not intact.
func ReadRevoked(file File, refusal error) *manifest.Manifest {
	failure, ok := errors.AsType[*verify.Error](refusal)
	if !ok || failure.Rule != finding.SignerRevoked {
		return nil
	}
	m, err := verify.Intact(file.Data, nil)
	if err != nil {
		return nil
	}
	return m
}

// describeBaseline says how far a baseline that has been opened can be relied on.
func (r Reviewer) describeBaseline(file File, opened Opened) Subject {
	m := opened.Manifest
	if m == nil {
		surface := opened.Surface
		return Subject{File: file, Server: surface.Server, Tools: len(surface.Tools), Standing: Unsigned}
	}
	if m.Signature() == nil {
		return r.subjectOf(file, m, Unsigned)
	}
	if opened.Trusted != nil {
		subject := r.subjectOf(file, m, Verified)
		subject.Mark = opened.Trusted.Mark
		return subject
	}
	// Nothing was required, but the report still says whether the user trusts the signer.
	if !r.wouldAdmit(m, file) {
		return r.subjectOf(file, m, Unverified)
	}
	return r.subjectOf(file, m, Verified)
}

func (r Reviewer) subjectOf(file File, m *manifest.Manifest, standing Standing) Subject {
	subject := Subject{
		File:      file,
		Server:    m.Surface().Server,
		Tools:     len(m.Surface().Tools),
		ScannedAt: m.Release().ScannedAt,
		Standing:  standing,
	}
	if m.Signature() != nil {
		subject.Signers = r.signersOf(m)
		subject.Signer = subject.Signers[0].Key
	}
	// Anyone can put a signature first, so the one signer that a report gives is a trusted one.
	if i := slices.IndexFunc(subject.Signers, func(s Signer) bool { return s.Trusted }); i >= 0 {
		subject.Signer = subject.Signers[i].Key
	}
	return subject
}
