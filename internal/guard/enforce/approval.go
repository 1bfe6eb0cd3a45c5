// Package enforce decides what guard offers, which calls may run and which
// results may pass. It does no I/O, and its callers tell it the time.
//
// An [Approval] is prepared as [Rules]. The rules turn each of the server's
// lists into an [Offer], which hands out the [Tool] for a call that may run.
// Every check returns a [Refusal], or nil if it passes.
package enforce

import (
	"errors"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
)

// An Approval is what a trusted manifest and the policy allow at one moment.
// It is never changed: when the files change, a new one takes its place.
type Approval struct {
	Signed *manifest.Surface
	// Decisions has one entry for each signed tool.
	Decisions []policy.Decision
	// Waives reports whether the user accepts a difference from the signed form.
	Waives func(finding.Finding) bool
	// DenyNested is set if the server may not ask the client's model for anything.
	DenyNested bool
	// ListLimit is the most bytes that the server's lists may take.
	ListLimit int
}

// ErrRestartNeeded means that the manifest no longer pins the launch that is running.
var ErrRestartNeeded = errors.New("the server's launch has changed, so guard needs a restart")
