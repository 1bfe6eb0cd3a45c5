// Package enforce decides what guard offers, which calls may run and which
// results may pass. It does no I/O, and its callers tell it the time.
//
// An [Approval] is prepared as [Rules]. The rules turn each of the server's
// lists into an [Offer], which hands out the [Tool] for a call that may run.
// Every check returns a [Refusal], or nil if it passes.
package enforce

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/glob"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
)

// An Approval is what a trusted manifest and the policy allow at one moment.
// It is never changed: when the files change, a new one takes its place.
type Approval struct {
	Signed *manifest.Surface
	// Forms are the further forms of tools that the manifest approves.
	Forms []manifest.Definition
	// Digest is that of the manifest's signed bytes.
	Digest string
	// Decisions has one entry for each signed tool, and then one for each further form.
	Decisions []policy.Decision
	// Waives reports whether the user accepts a difference from the signed form.
	Waives func(finding.Finding) bool
	Settings
	// DenyNested is set if the server may not ask the client's model for anything.
	DenyNested bool
	// ListLimit is the most bytes that the server's lists may take.
	ListLimit int
}

// Settings are the user's choices that need no policy.
type Settings struct {
	Tolerance review.Tolerance
	// A tool must match a pattern in each list of Allow, and none in Deny.
	Allow [][]string
	Deny  []string
	// Contact says whom to ask about what is withheld. With one, guard explains itself.
	Contact string
}

// exclusion says why the settings leave a tool out, or returns "".
func (s Settings) exclusion(name string) string {
	matches := func(patterns string) bool {
		return slices.ContainsFunc(splitPatterns(patterns), func(pattern string) bool { return glob.Match(pattern, name) })
	}
	if slices.ContainsFunc(s.Deny, matches) {
		return "it is on guard's deny list"
	}
	for _, patterns := range s.Allow {
		if len(patterns) > 0 && !slices.ContainsFunc(patterns, matches) {
			return "it is not on guard's allow list"
		}
	}
	return ""
}

// splitPatterns lets one entry hold several patterns, as one of Tolerance may. MCP allows no comma in a name.
func splitPatterns(entry string) []string {
	patterns := strings.Split(entry, ",")
	for i := range patterns {
		patterns[i] = strings.TrimSpace(patterns[i])
	}
	return patterns
}

// IdlePatterns returns the patterns that match no signed tool, and so may be misspelt.
func (a *Approval) IdlePatterns() []string {
	entries := slices.Concat(slices.Concat(a.Allow...), a.Deny)
	if len(entries) == 0 {
		return nil
	}
	return slices.DeleteFunc(splitPatterns(strings.Join(entries, ",")), func(pattern string) bool {
		return slices.ContainsFunc(a.Decisions, func(d policy.Decision) bool { return glob.Match(pattern, d.Tool.Name()) })
	})
}

// Approve works out what a trusted manifest allows a caller. A policy of the reviewer's takes the place of the manifest's own.
func Approve(reviewer review.Reviewer, trusted *review.Trusted, caller policy.Caller, settings Settings) (*Approval, error) {
	signed := trusted.Surface()
	if signed.HashOnly {
		return nil, fmt.Errorf("%s holds only hashes, and guard serves signed definitions; "+
			"scan and sign the server with ssx", trusted.File.Name)
	}
	digest, err := trusted.SignedDigest()
	if err != nil {
		return nil, err
	}
	return &Approval{
		Signed:     signed,
		Forms:      trusted.Release().Forms,
		Digest:     digest,
		Decisions:  reviewer.Decide(trusted, caller),
		Waives:     reviewer.Gate.Waives,
		Settings:   settings,
		DenyNested: caller.Assignment != nil,
	}, nil
}

// ErrRestartNeeded means that the manifest no longer pins the launch that is running.
var ErrRestartNeeded = errors.New("the server's launch has changed, so guard needs a restart")
