// Package publish makes the manifest of a release, and signs or attests it.
package publish

import (
	"fmt"
	"sync"

	"github.com/ssx-mcp/ssx/internal/attest"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// A Publisher makes manifests. It asks package review first, and stops at a refusal.
type Publisher struct {
	// Policy, if there is one, takes the place of the one that a source holds.
	Policy policy.Policy
	// Signer is nil if the manifest is to stay unsigned.
	Signer *signer.Signer
	// Expect, if it is set, is what a manifest that exists already must be. It must then be unexpired too.
	Expect *verify.Expect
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
		return nil, named(name, err)
	}
	if err := p.tell(verdict); err != nil {
		return nil, err
	}
	if p.Signer == nil {
		return m, nil
	}
	signed, err := p.Signer.Sign(m)
	return signed, named(name, err)
}

// Sign returns a manifest that exists already, with a signature in place of all earlier ones.
func (p Publisher) Sign(name string, source review.Opened) (*manifest.Manifest, error) {
	if err := p.accept(name, source); err != nil {
		return nil, err
	}
	signed, err := p.Signer.Sign(source.Manifest)
	return signed, named(name, err)
}

// Cosign returns a manifest that exists already, with a signature beside the earlier ones.
func (p Publisher) Cosign(name string, source review.Opened) (*manifest.Manifest, error) {
	if err := p.accept(name, source); err != nil {
		return nil, err
	}
	signed, err := p.Signer.Add(source.Manifest)
	return signed, named(name, err)
}

// Attest returns a Sigstore bundle for a manifest that exists already. Without
// a signer it returns the bare statement, for another program to sign.
func (p Publisher) Attest(name string, source review.Opened) ([]byte, error) {
	if err := p.accept(name, source); err != nil {
		return nil, err
	}
	statement, err := attest.Statement(source.Manifest)
	if err != nil || p.Signer == nil {
		return statement, named(name, err)
	}
	key, err := p.Signer.Key()
	if err != nil {
		return nil, err
	}
	bundle, err := attest.Bundle(statement, key)
	return bundle, named(name, err)
}

// accept returns an error unless a manifest that exists already is the expected one, and may be signed.
func (p Publisher) accept(name string, source review.Opened) error {
	if p.Expect != nil {
		if err := p.Expect.Check(source.Manifest); err != nil {
			return named(name, err)
		}
	}
	return p.tell(p.decide(name, source))
}

func (p Publisher) decide(name string, source review.Opened) review.Verdict {
	reviewer := review.Reviewer{Policy: p.Policy}
	proposal := review.Proposal{Name: name, Surface: source.Surface, Stored: source.Policy}
	if p.Signer == nil {
		return reviewer.MayRecord(proposal)
	}
	return reviewer.MaySign(proposal)
}

// tell passes a verdict on, and returns its refusal.
func (p Publisher) tell(verdict review.Verdict) error {
	p.Tell(verdict)
	return verdict.Refusal
}

// named puts the source's name before an error, if there is one.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}
