// Package gateway gives a Go program the decisions of ssx check, ssx diff and ssx guard, with no transport.
//
// [Check] and [Guard.Diff] return the findings of those commands. [Guard.Offer] says what
// guard would offer of a server's tools, and [Offer.CheckCall] whether a call may go out.
// Each goes through the same code as its command.
package gateway

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// A Policy is a set of ScopeRail definitions and tool specs. The zero Policy is none.
type Policy struct {
	definitions policy.Policy
}

// LoadPolicy reads files and folders, as --policy does. It also returns a warning for each thing that it skips.
func LoadPolicy(paths ...string) (p Policy, warnings []string, err error) {
	warn := func(message string) { warnings = append(warnings, message) }
	p.definitions, err = policy.Load(paths, document.Content, warn)
	return p, warnings, err
}

// StoredPolicy returns the policy that a manifest holds.
func StoredPolicy(m *manifest.Manifest) Policy {
	// The text only gives findings their lines.
	text, _ := m.Encode()
	return Policy{definitions: policy.Stored(m, manifestName, text)}
}

// manifestName stands for the manifest's file in findings.
const manifestName = "manifest"

// Check returns the findings of ssx check: breaches of the MCP specification
// and of the policy, and hidden or suspect text.
func Check(s *manifest.Surface, p Policy) []finding.Finding {
	result, _ := review.Reviewer{Policy: p.definitions}.Check(captured(s), false) // Only a capture can fail.
	return result.Findings
}

func captured(s *manifest.Surface) review.Input {
	return review.Input{Capture: func(bool) (*manifest.Surface, error) { return s, nil }}
}

// Options say whom a [Guard] trusts, and how strict it is. They match the flags of ssx guard.
type Options struct {
	// Trust is required: with none, no manifest passes.
	Trust  keys.TrustList
	Expect verify.Expect
	// Policy takes the place of the manifest's own.
	Policy Policy
	// Tolerate may hold finding.Compatible, finding.Added and finding.Text.
	Tolerate []finding.Class
	// Allow and Deny are patterns for the names of tools. An empty Allow allows all.
	Allow, Deny []string
}

// A Guard holds one server to its manifest. It is safe for concurrent use.
// Make a new one when the manifest, the trust list or the policy changes.
type Guard struct {
	reviewer review.Reviewer
	file     review.File
	settings enforce.Settings
	rates    enforce.RateLimiter
}

// New returns a guard for the content of a manifest's file. If that is not trusted, the error is a [*verify.Error].
func New(manifestFile []byte, options Options) (*Guard, error) {
	var classes []string
	for _, class := range options.Tolerate {
		classes = append(classes, string(class))
	}
	tolerance, err := review.NewTolerance(classes)
	if err != nil {
		return nil, fmt.Errorf("Options.Tolerate: %w", err)
	}
	// A guard reads these again for each offer, when the caller may have put its slices to another use.
	trust := slices.Clone(options.Trust)
	allow := slices.Clone(options.Allow)
	deny := slices.Clone(options.Deny)
	options.Expect.Artifacts = slices.Clone(options.Expect.Artifacts)
	g := &Guard{
		reviewer: review.Reviewer{Trust: trust, Expect: options.Expect, Strict: true, Policy: options.Policy.definitions},
		file:     review.File{Name: manifestName, Data: slices.Clone(manifestFile)},
		settings: enforce.Settings{Tolerance: tolerance, Allow: [][]string{allow}, Deny: deny},
	}
	if _, err := g.reviewer.Admit(g.file); err != nil {
		return nil, err
	}
	return g, nil
}

// Diff returns the findings of ssx diff for what the server offers now. Those that fail it have Fails set.
// If the manifest has expired since [New], that is the one finding.
func (g *Guard) Diff(live *manifest.Surface) []finding.Finding {
	result, _ := g.reviewer.Diff(review.Input{File: g.file, IsManifest: true}, captured(live)) // Only a capture can fail.
	return result.Findings
}
