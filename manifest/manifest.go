package manifest

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	schemaFamily = "ssx360.mcp-manifest."
	schemaID     = schemaFamily + "v1"
	format       = json.Number("1")
)

// A Manifest is the record of one scan, signed or not. It is immutable: do not
// change what its methods return.
type Manifest struct {
	// doc is the JSON as it was read, so that unknown members stay signed.
	// The other fields are decoded from it.
	doc        map[string]any
	entries    []Definition
	surface    *Surface
	release    Release
	signatures []Signature
	// digest is kept from the last encoding of the signed bytes, which is slow.
	digest atomic.Pointer[string]
}

// Release is what a manifest records beside the surface.
type Release struct {
	ScannedAt time.Time
	ExpiresAt time.Time // zero for never
	Artifacts []Artifact
	// Policy holds ScopeRail definitions and tool specs. The ssx command holds the
	// tools to them; this package and package verify only carry them.
	Policy []Definition
	// Launch is the digest of how ssx pin started or reached the server, or "".
	Launch string

	// The rest is only for a pin. A plain scan leaves it empty, so that
	// every release of ssx can read its manifest.

	// Previous is the [Manifest.Digest] of the pin that this one replaced, or "".
	Previous string
	// PreviousSigners are the trusted keys that had signed that pin. Its digest does not cover them.
	PreviousSigners []ed25519.PublicKey
	// Reason is why the pin was made, in its signer's words.
	Reason string
	// From is the publisher's release that the pin came from, or nil.
	From *Origin
	// Forms are approved tools that the scan did not show, and other approved definitions of tools that it did.
	Forms []Definition
}

// An Artifact is a file that was released with the surface.
type Artifact struct {
	Name   string // for people; artifacts are matched by digest
	Digest string // as [canon.Digest] gives it
}

// Surface returns what the server offered.
func (m *Manifest) Surface() *Surface { return m.surface }

// Release returns the manifest's times, artifacts, policy and history.
func (m *Manifest) Release() Release { return m.release }

// Encode returns the manifest's file. It fails where that would pass a limit
// of package canon, since it could not be read again.
func (m *Manifest) Encode() ([]byte, error) {
	data, err := canon.Indent(m.doc)
	if err != nil {
		return nil, fmt.Errorf("the manifest would be %w", err)
	}
	return data, nil
}
