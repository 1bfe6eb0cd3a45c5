package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/verify"
)

// Diff compares a source with a baseline. It captures the source only if the baseline passes.
func (r Reviewer) Diff(baseline, source Input) (*Result, error) {
	result, err := r.diffWith(r.compare, baseline, source)
	if err != nil || !result.WasCompared() {
		return result, err
	}
	if r.Versioned {
		subject := result.Subjects[0]
		tooLow := passDeclared(result, subject.Server.Version, subject.ComparedVersion)
		r.Gate.add(result, subject.Name, subject.Server.Name, tooLow)
	}
	r.Gate.markTried(result, anyWaiver)
	return result, nil
}

func (r Reviewer) diffWith(compare func(before, after Opened) []finding.Finding, baseline, source Input) (*Result, error) {
	result := &Result{Compares: true}
	before, err := r.Open(baseline, false)
	if failure, failed := errors.AsType[*verify.Error](err); failed {
		r.reject(result, baseline.File, failure)
		return result, nil
	}
	if err != nil {
		return nil, err
	}
	result.Subjects = []Subject{r.describeBaseline(baseline.File, before)}
	result.Source = source.File
	if r.DropText {
		result.Subjects[0].Data = nil
		before.dropText()
	}

	withResources := before.Surface.Resources != nil
	after, err := r.openIntact(source, withResources)
	if err != nil {
		return r.failedToOpen(result, source, err)
	}
	result.SourceIsUnverified = before.Trusted != nil && after.Manifest != nil && !r.trustsSigner(after.Manifest)
	// A policy's ids may carry the server's name, so the server must not get to change it.
	named := *after.Surface
	named.Server.Name = cmp.Or(before.Surface.Server.Name, named.Server.Name)
	after.Surface = &named

	result.Subjects[0].Server.Name = named.Server.Name
	result.Subjects[0].Tools = len(named.Tools)
	result.Subjects[0].ComparedVersion = named.Server.Version
	if r.DropText {
		result.Source.Data = nil
		after.dropText()
	}
	r.Gate.add(result, result.Subjects[0].Name, named.Server.Name, compare(before, after))
	return result, nil
}

// compare finds the changes to the surface, the violations of the policy, and the changes to the policy.
func (r Reviewer) compare(before, after Opened) []finding.Finding {
	findings := diff.Surfaces(expectedFor(before.Manifest, before.Surface, after.Surface), after.Surface)
	renames := formerNames(findings)
	findings = append(findings, newForms(before.Surface, before.Manifest, after.Manifest)...)

	// A source that is not a manifest has no policy of its own, and so drops none.
	stored := before.Policy
	if after.Manifest != nil {
		stored = after.Policy
	}
	current := r.Policy.Or(stored)
	conformity := current.Check(after.Surface)
	if r.Policy == nil {
		// A stored policy's warnings were shown when it was signed, and so was the baseline's hidden or suspect text.
		var flagged []finding.Finding
		// Checking the baseline's policy is slow, and is needed only to tell old text from new.
		if after.Manifest != nil && slices.ContainsFunc(conformity, flagsText) {
			flagged = newFlaggedText(before.Policy.Check(before.Surface), conformity, renames)
		}
		conformity = append(only(conformity, finding.Violation), flagged...)
	}
	findings = append(findings, conformity...)
	return append(findings, current.Since(before.Policy, after.Surface, renames)...)
}

// formerNames maps each tool that the changes rename to the name that it had.
func formerNames(changes []finding.Finding) map[string]string {
	names := map[string]string{}
	for _, f := range withRule(changes, finding.ToolRenamed) {
		var former string
		if f.Kind == finding.Tool && json.Unmarshal(f.Before, &former) == nil {
			names[f.Name] = former
		}
	}
	return names
}
