// Package review is the one place that decides what is trusted and what may be signed.
//
// [Reviewer.Admit] decides whether a manifest is trusted for a server.
// [Reviewer.MaySign] decides whether a surface may be signed, and whose consent
// that takes. Every command reaches its answer through these two.
//
// [Reviewer.Verify], [Reviewer.Diff] and [Reviewer.Check] join verification,
// comparison, checks and policy into a [Result], which package report words.
// This package reads no file and reaches no server: its caller hands it both.
package review

import (
	"errors"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// A Reviewer holds what the user asked of a review. The zero Reviewer trusts nobody.
type Reviewer struct {
	Trust  keys.TrustList
	Expect verify.Expect
	// Launches, if there are any, are the digests of how the server is launched.
	// A manifest must pin one of them.
	Launches []string
	// Strict is set if an unsigned or untrusted file may not serve as a baseline.
	Strict bool
	Gate   Gate
	// DropText lets a comparison forget the text of its files once they are read. A report then has no lines in them.
	DropText bool
	// Versioned lets the changes pass that the step between the two versions declares.
	Versioned bool
	// Policy, if there is one, takes the place of the one that a manifest holds. Only Verify applies both.
	Policy policy.Policy
	// Publisher is set for a project's server whose releases are followed.
	Publisher *Publisher
	// Tolerance is set for a project's server that has settings for guard.
	Tolerance *Tolerance
}

// An Input is a file or a live server.
type Input struct {
	File
	// IsManifest is set if the file claims to be a manifest.
	IsManifest bool
	// Capture gives the surface of an input that is not a manifest. The error of
	// a live server is a finding. That of a file stops the review.
	Capture func(withResources bool) (*manifest.Surface, error)
}

// Verify checks each file as a signed manifest, and holds it to its policy.
func (r Reviewer) Verify(files []File) *Result {
	result := &Result{}
	for _, file := range files {
		trusted, err := r.Admit(file)
		if failure, failed := errors.AsType[*verify.Error](err); failed {
			r.reject(result, file, failure)
			continue
		}
		surface := trusted.Surface()
		result.Subjects = append(result.Subjects, r.subjectOf(file, trusted.Manifest, Verified))
		r.Gate.add(result, file.Name, surface.Server.Name, checkWithForms(surface, trusted.Manifest, r.Policy.Check))
		// A stored policy's warnings were shown when it was signed.
		stored := only(checkWithForms(surface, trusted.Manifest, trusted.Policy().Check), finding.Violation)
		r.Gate.add(result, file.Name, surface.Server.Name, stored)
		r.Gate.markTried(result, anyWaiver)
	}
	return result
}

// Check holds a source to the MCP specification and to the policy.
func (r Reviewer) Check(source Input, withResources bool) (*Result, error) {
	result := &Result{Subjects: []Subject{{File: source.File}}}
	opened, err := r.openIntact(source, withResources)
	if err != nil {
		return r.failedToOpen(result, source, err)
	}
	surface := opened.Surface
	result.Subjects[0].Server = surface.Server
	result.Subjects[0].Tools = len(surface.Tools)
	r.Gate.add(result, source.Name, surface.Server.Name, checkWithForms(surface, opened.Manifest, check.Surface))
	r.Gate.add(result, source.Name, surface.Server.Name, checkWithForms(surface, opened.Manifest, r.Policy.Or(opened.Policy).Check))
	r.Gate.markTried(result, anyWaiver)
	return result, nil
}

// reject records that a manifest did not pass.
func (r Reviewer) reject(result *Result, file File, failure *verify.Error) {
	result.Subjects = append(result.Subjects, Subject{File: file, Standing: Rejected})
	r.Gate.add(result, file.Name, "", untrusted(failure))
}

// failedToOpen turns an untrusted manifest or an unreachable server into a finding.
// A file that cannot be read as a surface stays an error.
func (r Reviewer) failedToOpen(result *Result, source Input, err error) (*Result, error) {
	if failure, ok := errors.AsType[*verify.Error](err); ok {
		r.Gate.add(result, source.Name, "", untrusted(failure))
		return result, nil
	}
	if source.Data != nil {
		return nil, err
	}
	subject := result.Subjects[0]
	r.Gate.add(result, subject.Name, subject.Server.Name, unreachable(err))
	return result, nil
}

func untrusted(failure *verify.Error) []finding.Finding {
	return []finding.Finding{{Rule: failure.Rule, Message: failure.Message}}
}

func unreachable(err error) []finding.Finding {
	return []finding.Finding{{Rule: finding.ServerUnreachable, Message: err.Error()}}
}

// only returns the findings that are in one of the classes.
func only(findings []finding.Finding, classes ...finding.Class) []finding.Finding {
	var kept []finding.Finding
	for _, f := range findings {
		if slices.Contains(classes, f.Rule.Class()) {
			kept = append(kept, f)
		}
	}
	return kept
}

// withRule returns the findings of one rule.
func withRule(findings []finding.Finding, rule finding.Rule) []finding.Finding {
	var kept []finding.Finding
	for _, f := range findings {
		if f.Rule == rule {
			kept = append(kept, f)
		}
	}
	return kept
}
