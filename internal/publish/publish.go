// Package publish makes the manifest of a release, and signs it.
package publish

import (
	"fmt"
	"sync"

	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Publisher makes manifests. It asks package review first, and stops at a refusal.
type Publisher struct {
	// Policy, if there is one, takes the place of the one that a source holds.
	Policy policy.Policy
	// Signer is nil if the manifest is to stay unsigned.
	Signer *signer.Signer
	// Tell is given the verdict before anything is signed.
	Tell func(review.Verdict)
}

// Record returns the manifest of what a source holds. The name is the source's, for messages.
func (p Publisher) Record(name string, source review.Opened, release manifest.Release) (*manifest.Manifest, error) {
	// On a large surface the checks and the hashes both take long, so they run side by side.
	var verdict review.Verdict
	var deciding sync.WaitGroup
	deciding.Go(func() { verdict = p.decide(name, source) })
	release.Policy = p.Policy.Or(source.Policy).Values()
	m, err := manifest.Build(source.Surface, release)
	deciding.Wait()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p.finish(name, m, verdict)
}

// Sign returns a manifest that exists already, with a signature in place of any earlier one.
func (p Publisher) Sign(name string, source review.Opened) (*manifest.Manifest, error) {
	return p.finish(name, source.Manifest, p.decide(name, source))
}

func (p Publisher) decide(name string, source review.Opened) review.Verdict {
	reviewer := review.Reviewer{Policy: p.Policy}
	proposal := review.Proposal{Name: name, Surface: source.Surface, Stored: source.Policy}
	if p.Signer == nil {
		return reviewer.MayRecord(proposal)
	}
	return reviewer.MaySign(proposal)
}

func (p Publisher) finish(name string, m *manifest.Manifest, verdict review.Verdict) (*manifest.Manifest, error) {
	p.Tell(verdict)
	if verdict.Refusal != nil {
		return nil, verdict.Refusal
	}
	if p.Signer == nil {
		return m, nil
	}
	signed, err := p.Signer.Sign(m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return signed, nil
}
