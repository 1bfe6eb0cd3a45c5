// Package review joins verification, comparison, lint and policy into the one answer that
// every command gives.
package review

import (
	"cmp"
	"errors"
	"slices"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// An Input is a file or a live server.
type Input struct {
	Name string
	Data []byte // nil for a live server
	// IsManifest is set if Data claims to be one. A strict baseline must be, whatever it claims.
	IsManifest bool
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
	Policy policy.Policy // in place of a manifest's own

	launch string // what a baseline must have pinned, if anything
}

// Verify checks each input as a signed manifest.
func (r Reviewer) Verify(inputs []Input) *Result {
	out := &Result{}
	for _, in := range inputs {
		m, err := verify.Manifest(in.Data, r.Trust, r.Expect)
		if err != nil {
			r.reject(out, in, err)
			continue
		}
		out.Subjects = append(out.Subjects, subjectOf(in, m, true))
		findings := r.Policy.Check(m.Surface())
		r.file(out, in, m.Surface(), append(findings, violations(policy.Stored(m, in.Name, in.Data).Check(m.Surface()))...))
	}
	return out
}

// Diff compares a source with a baseline. It captures the source only if the
// baseline passes.
func (r Reviewer) Diff(baseline, source Input) (*Result, error) {
	out := &Result{Compares: true}
	before, signed, subject, err := r.baseline(baseline)
	if _, untrusted := errors.AsType[*verify.Error](err); untrusted {
		r.reject(out, baseline, err)
		return out, nil
	} else if err != nil {
		return nil, err
	}
	out.Subjects, out.Source = []Subject{subject}, File{Name: source.Name, Data: source.Data}
	after, m, err := r.capture(out, source, before.Resources != nil)
	if after == nil {
		return out, err
	}
	// Ids may carry the server's name, which the server must not get to change.
	named := *after
	named.Server.Name = cmp.Or(before.Server.Name, after.Server.Name)
	out.Subjects[0].Server.Name, out.Subjects[0].Tools = named.Server.Name, len(after.Tools)

	earlier := policy.Stored(signed, baseline.Name, baseline.Data)
	current, findings := earlier, diff.Surfaces(before, after)
	if r.Policy != nil {
		current = r.Policy
		findings = append(findings, current.Check(&named)...)
	} else if m != nil {
		current = policy.Stored(m, source.Name, source.Data)
	}
	if r.Policy == nil { // a stored policy's warnings were shown when it was signed
		findings = append(findings, violations(current.Check(&named))...)
	}
	r.file(out, baseline, &named, append(findings, current.Since(earlier, &named, nil)...))
	return out, nil
}

// Check holds a source to the MCP specification and to the policy.
func (r Reviewer) Check(source Input, withResources bool) (*Result, error) {
	out := &Result{Subjects: []Subject{{File: File{Name: source.Name, Data: source.Data}}}}
	surface, m, err := r.capture(out, source, withResources)
	if surface == nil {
		return out, err
	}
	out.Subjects[0].Server, out.Subjects[0].Tools = surface.Server, len(surface.Tools)
	p := r.Policy.OrStored(m, source.Name, source.Data)
	r.file(out, source, surface, append(check.Surface(surface), p.Check(surface)...))
	return out, nil
}

// file gives findings their server and, unless they have one, their file.
func (r Reviewer) file(out *Result, in Input, s *manifest.Surface, findings []finding.Finding) {
	for _, f := range findings {
		f.Server, f.File = s.Server.Name, cmp.Or(f.File, in.Name)
		r.Gate.file(out, f)
	}
}

func violations(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Rule.Class() != finding.Violation })
}

func (r Reviewer) reject(out *Result, in Input, err error) {
	f := finding.Finding{Rule: finding.ManifestInvalid, File: in.Name, Message: err.Error()}
	if failure, ok := errors.AsType[*verify.Error](err); ok {
		f.Rule, f.Message = failure.Rule, failure.Message
	}
	out.Subjects = append(out.Subjects, Subject{File: File{Name: in.Name, Data: in.Data}, Standing: Rejected})
	r.Gate.file(out, f)
}
