package review

import (
	"slices"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
)

// These are the answers on a surface that is about to be signed. Nothing in them can be waived.

// Conformity holds a surface to a policy alone. Only violations fail it.
func Conformity(p policy.Policy, name string, s *manifest.Surface) *Result {
	return answer("check", name, s, p.Check(s), finding.Violation)
}

// Concerns is what [Reviewer.Check] says of a surface without a policy.
func Concerns(name string, s *manifest.Surface) *Result {
	return answer("check", name, s, check.Surface(s))
}

// Changes compares a surface and its policy with those of a trusted manifest, cosmetic changes aside.
func Changes(file string, before, after *manifest.Surface, earlier, current policy.Policy) *Result {
	findings := append(diff.Surfaces(before, after), current.Since(earlier, after, nil)...)
	return answer("diff", file, after, slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Rule.Class() == finding.Cosmetic }))
}

// Vouched compares a surface with a publisher's trusted one. Even a warning fails
// it, since that can mean a part that the publisher did not sign.
func Vouched(file string, published, s *manifest.Surface) *Result {
	substantial := slices.DeleteFunc(finding.Classes(), func(class finding.Class) bool { return class == finding.Cosmetic })
	return answer("diff", file, s, diff.Surfaces(published, s), substantial...)
}

func answer(command, file string, s *manifest.Surface, findings []finding.Finding, failOn ...finding.Class) *Result {
	subject := Subject{File: File{Name: file}, Server: s.Server, Tools: len(s.Tools)}
	out := &Result{Compares: command == "diff", Subjects: []Subject{subject}}
	Reviewer{Gate: Gate{failOn: failOn}}.file(out, Input{Name: file}, s, findings)
	return out
}
