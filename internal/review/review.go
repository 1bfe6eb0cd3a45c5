// Package review joins verification and comparison into the one answer that
// every command gives.
package review

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// An Input is a file or a live server.
type Input struct {
	Name string
	Data []byte // nil for a live server
	// Capture gives the surface of an input that is not a manifest. The error of
	// a live server is a finding; that of a file stops the review.
	Capture func(withResources bool) (*manifest.Surface, error)
}

// A Reviewer holds what the user asked of a review.
type Reviewer struct {
	Trust  keys.TrustList
	Expect verify.Expect
	Strict bool // a baseline must pass verification
	Gate   Gate
}

// Verify checks each input as a signed manifest.
func (r Reviewer) Verify(inputs []Input) *report.Report {
	out := &report.Report{Command: "verify"}
	for _, in := range inputs {
		m, err := verify.Manifest(in.Data, r.Trust, r.Expect)
		if err != nil {
			r.reject(out, in, err)
			continue
		}
		out.Subjects = append(out.Subjects, subjectOf(in, m, true))
	}
	return out
}

// Diff compares a source with a baseline. It captures the source only if the
// baseline passes.
func (r Reviewer) Diff(baseline, source Input) (*report.Report, error) {
	out := &report.Report{Command: "diff"}
	before, subject, err := r.baseline(baseline)
	if _, untrusted := errors.AsType[*verify.Error](err); untrusted {
		r.reject(out, baseline, err)
		return out, nil
	} else if err != nil {
		return nil, err
	}
	out.Subjects = []report.Subject{subject}
	out.Source = report.File{Name: source.Name, Data: source.Data}

	after, _, err := r.Open(source, before.Resources != nil)
	if failure, untrusted := errors.AsType[*verify.Error](err); untrusted {
		r.Gate.file(out, finding.Finding{Rule: failure.Rule, File: source.Name, Message: failure.Message})
		return out, nil
	} else if err != nil && source.Data == nil {
		r.Gate.file(out, finding.Finding{Rule: finding.ServerUnreachable, Server: before.Server.Name, File: baseline.Name, Message: err.Error()})
		return out, nil
	} else if err != nil {
		return nil, err
	}
	out.Subjects[0].Server.Name = cmp.Or(before.Server.Name, after.Server.Name)
	out.Subjects[0].Tools = len(after.Tools)
	for _, f := range diff.Surfaces(before, after) {
		f.File = baseline.Name
		r.Gate.file(out, f)
	}
	return out, nil
}

// Open returns an input's surface, and its manifest if it is one. That must be
// intact, but need not be trusted.
func (r Reviewer) Open(in Input, withResources bool) (*manifest.Surface, *manifest.Manifest, error) {
	if !manifest.Is(in.Data) {
		surface, err := in.Capture(withResources)
		return surface, nil, err
	}
	m, err := verify.Intact(in.Data, r.Trust)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	return m.Surface(), m, nil
}

func (r Reviewer) baseline(in Input) (*manifest.Surface, report.Subject, error) {
	if r.Strict {
		m, err := verify.Manifest(in.Data, r.Trust, r.Expect)
		if err != nil {
			return nil, report.Subject{}, err
		}
		return m.Surface(), subjectOf(in, m, true), nil
	}
	surface, m, err := r.Open(in, false)
	if err != nil {
		return nil, report.Subject{}, err
	}
	if m == nil {
		return surface, report.Subject{File: report.File{Name: in.Name, Data: in.Data}, Server: surface.Server, Tools: len(surface.Tools)}, nil
	}
	verified := false
	if m.Signature() != nil && len(r.Trust) > 0 {
		_, err := verify.Manifest(in.Data, r.Trust, r.Expect)
		verified = err == nil
	}
	return surface, subjectOf(in, m, verified), nil
}

func subjectOf(in Input, m *manifest.Manifest, verified bool) report.Subject {
	s := report.Subject{
		File: report.File{Name: in.Name, Data: in.Data}, Server: m.Surface().Server, Tools: len(m.Surface().Tools),
		ScannedAt: m.Release().ScannedAt, Verified: verified,
	}
	if m.Signature() != nil {
		s.Signer = keys.Fingerprint(m.Signature().Key)
	}
	return s
}

func (r Reviewer) reject(out *report.Report, in Input, err error) {
	f := finding.Finding{Rule: finding.ManifestInvalid, File: in.Name, Message: err.Error()}
	if failure, ok := errors.AsType[*verify.Error](err); ok {
		f.Rule, f.Message = failure.Rule, failure.Message
	}
	out.Subjects = append(out.Subjects, report.Subject{File: report.File{Name: in.Name, Data: in.Data}})
	r.Gate.file(out, f)
}
