package review

import (
	"errors"
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// capture opens a source. Where that fails in a way that is a finding, it files
// that, and returns neither a surface nor an error.
func (r Reviewer) capture(out *Result, source Input, withResources bool) (*manifest.Surface, *manifest.Manifest, error) {
	surface, m, err := r.Open(source, withResources)
	if failure, untrusted := errors.AsType[*verify.Error](err); untrusted {
		r.Gate.file(out, finding.Finding{Rule: failure.Rule, File: source.Name, Message: failure.Message})
		return nil, nil, nil
	} else if err != nil && source.Data == nil {
		r.Gate.file(out, finding.Finding{Rule: finding.ServerUnreachable, Server: out.Subjects[0].Server.Name, File: out.Subjects[0].Name, Message: err.Error()})
		return nil, nil, nil
	}
	return surface, m, err
}

// Open returns an input's surface, and its manifest if it is one. That must be
// intact, but need not be trusted.
func (r Reviewer) Open(in Input, withResources bool) (*manifest.Surface, *manifest.Manifest, error) {
	if !in.IsManifest {
		surface, err := in.Capture(withResources)
		return surface, nil, err
	}
	m, err := verify.Intact(in.Data, r.Trust)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	return m.Surface(), m, nil
}

func (r Reviewer) baseline(in Input) (*manifest.Surface, *manifest.Manifest, Subject, error) {
	if r.Strict {
		m, err := r.Trusted(in)
		if err != nil {
			return nil, nil, Subject{}, err
		}
		return m.Surface(), m, subjectOf(in, m, true), nil
	}
	surface, m, err := r.Open(in, false)
	if err != nil {
		return nil, nil, Subject{}, err
	}
	if m == nil {
		return surface, nil, Subject{File: File{Name: in.Name, Data: in.Data}, Server: surface.Server, Tools: len(surface.Tools), Standing: Unsigned}, nil
	}
	verified := false
	if m.Signature() != nil && len(r.Trust) > 0 {
		_, err := verify.Manifest(in.Data, r.Trust, r.Expect)
		verified = err == nil
	}
	return surface, m, subjectOf(in, m, verified), nil
}

func subjectOf(in Input, m *manifest.Manifest, verified bool) Subject {
	s := Subject{
		File: File{Name: in.Name, Data: in.Data}, Server: m.Surface().Server, Tools: len(m.Surface().Tools),
		ScannedAt: m.Release().ScannedAt, Standing: Unsigned,
	}
	if m.Signature() != nil {
		s.Signer, s.Standing = m.Signature().Key, Unverified
	}
	if verified {
		s.Standing = Verified
	}
	return s
}
