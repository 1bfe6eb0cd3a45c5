package review

import (
	"fmt"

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
}

// Open returns what an input holds. A strict reviewer opens only a trusted manifest.
// Any other also opens a server, a list of tools, or a manifest that is merely intact.
func (r Reviewer) Open(in Input, withResources bool) (Opened, error) {
	if !r.requiresTrust() {
		return r.openIntact(in, withResources)
	}
	trusted, err := r.Admit(in.File)
	if err != nil {
		return Opened{}, fmt.Errorf("%s: %w", in.Name, err)
	}
	return Opened{Surface: trusted.Surface(), Manifest: trusted.Manifest, Policy: trusted.Policy()}, nil
}

// requiresTrust is also true wherever something is expected of a manifest.
// To expect it of a file that anyone could have written would check nothing.
func (r Reviewer) requiresTrust() bool {
	expects := r.Expect.ServerName != "" || r.Expect.ServerVersion != "" ||
		r.Expect.MaxAge != 0 || len(r.Expect.Artifacts) > 0
	return r.Strict || expects || len(r.Launches) > 0
}

// openIntact asks of a manifest only that it is unaltered and that its signer is not revoked.
func (r Reviewer) openIntact(in Input, withResources bool) (Opened, error) {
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
	if r.requiresTrust() {
		return r.subjectOf(file, m, Verified)
	}
	if len(r.Trust) == 0 {
		return r.subjectOf(file, m, Unverified)
	}
	// Nothing was required, but the report still says whether the user trusts the signer.
	if _, err := r.Admit(file); err != nil {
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
		subject.Signer = m.Signature().Key
		subject.Signers = []Signer{{Key: subject.Signer, Trusted: standing == Verified}}
	}
	return subject
}
