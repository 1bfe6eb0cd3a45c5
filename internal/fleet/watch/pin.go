package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// A Pin is a manifest in the making. It asks nobody and writes nothing.
type Pin struct {
	Target
	NewLaunch bool              // no trusted manifest pins this launch
	Surface   *manifest.Surface // what would be signed

	launch          string
	earlier         *manifest.Manifest // nil unless it is trusted
	stored, vouched policy.Policy
}

// StartPin looks at what is pinned. A manifest that is not trusted vouches for nothing.
func (t Target) StartPin() (*Pin, error) {
	if t.Problem != "" {
		return nil, fmt.Errorf("%s: %s", t.Place, t.Problem)
	}
	baseline, err := t.Baseline()
	if err != nil {
		return nil, err
	}
	p := &Pin{Target: t}
	if p.launch, err = t.Digest(); err != nil {
		return nil, err
	}
	if baseline.Data != nil {
		if p.earlier, err = verify.Manifest(baseline.Data, t.Reviewer.Trust, verify.Expect{ServerName: t.Name}); err != nil {
			t.Warn(fmt.Sprintf("%s counts for nothing: %v", baseline.Name, err))
		}
	}
	p.stored = policy.Stored(p.earlier, baseline.Name, baseline.Data)
	p.NewLaunch = p.earlier == nil || p.earlier.Release().Launch != p.launch
	if p.earlier != nil && p.earlier.Surface().HashOnly {
		p.earlier = nil
	}
	return p, nil
}

// Capture scans the server, with its resources if a manifest to compare has them.
func (p *Pin) Capture(ctx context.Context, published *manifest.Manifest) (err error) {
	withResources := p.earlier != nil && p.earlier.Surface().Resources != nil || published != nil && published.Surface().Resources != nil
	p.Surface, err = p.Scan(ctx, withResources)
	return err
}

// Against compares the surface with a publisher's manifest, which must cover
// all of it, and adopts that manifest's policy where there is no other.
func (p *Pin) Against(published *manifest.Manifest, file string) *review.Result {
	p.vouched = policy.Stored(published, file, nil)
	return review.Vouched(file, published.Surface(), p.Surface)
}

// Only narrows the surface to the pinned one with the named tools as they are
// now. It returns how many changes that leaves out.
func (p *Pin) Only(tools []string) (left int, _ error) {
	if len(tools) == 0 {
		return 0, nil
	}
	if p.earlier == nil {
		return 0, errors.New("--tool needs a trusted manifest to start from; pin the whole server first")
	}
	named := func(d manifest.Definition) bool { return slices.Contains(tools, d.Name()) }
	narrowed := *p.earlier.Surface()
	for _, name := range tools {
		if !slices.ContainsFunc(slices.Concat(narrowed.Tools, p.Surface.Tools), func(d manifest.Definition) bool { return d.Name() == name }) {
			return 0, fmt.Errorf("it has no tool %q, and had none", name)
		}
	}
	narrowed.Tools = append(slices.DeleteFunc(slices.Clone(narrowed.Tools), named),
		slices.DeleteFunc(slices.Clone(p.Surface.Tools), func(d manifest.Definition) bool { return !named(d) })...)
	left, p.Surface = len(review.Changes("", &narrowed, p.Surface, nil, nil).Findings), &narrowed
	return left, nil
}

// Changes compares the surface and the policy with what is pinned. It is nil if nothing is.
func (p *Pin) Changes() *review.Result {
	if p.earlier == nil {
		return nil
	}
	return review.Changes(p.ManifestFile(), p.earlier.Surface(), p.Surface, p.stored, p.Policy())
}

// Concerns is what ssx check would say of a surface that is seen for the first time.
func (p *Pin) Concerns() *review.Result { return review.Concerns(p.Name, p.Surface) }

// Policy is the configured one, else the one that is pinned, else the publisher's.
func (p *Pin) Policy() policy.Policy {
	for _, candidate := range []policy.Policy{p.Reviewer.Policy, p.stored} {
		if candidate != nil {
			return candidate
		}
	}
	return p.vouched
}

// PolicyChanged reports whether the manifest would hold other definitions than it does.
func (p *Pin) PolicyChanged() bool {
	return !p.Policy().Equal(p.stored)
}

// Manifest returns the manifest to sign.
func (p *Pin) Manifest(now time.Time) (*manifest.Manifest, error) {
	return manifest.Build(p.Surface, manifest.Release{ScannedAt: now, Launch: p.launch, Policy: p.Policy().Values()})
}
