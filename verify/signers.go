package verify

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Signer is a key whose signature on a manifest holds.
type Signer struct {
	Key ed25519.PublicKey
	// Comment is what the trust list calls the key, or "". It never comes from the manifest.
	Comment string
	// Trusted is set if the list trusts the key for the manifest's server.
	// Anyone can add a signature, so one that is not trusted means nothing.
	Trusted bool
}

// String returns the key's fingerprint, and its comment in brackets. Escape it before showing it.
func (s Signer) String() string {
	if s.Comment == "" {
		return keys.Fingerprint(s.Key)
	}
	return keys.Fingerprint(s.Key) + " (" + s.Comment + ")"
}

// A tally is what a trust list makes of the keys that signed a manifest.
type tally struct {
	signers []Signer
	// doubts holds, for each signer, why it is not trusted, or nil.
	doubts     []error
	trusted    int
	hasRevoked bool
}

// countSigners counts each key once, however often it has signed.
func countSigners(m *manifest.Manifest, trust keys.TrustList, now time.Time) tally {
	var t tally
	for _, s := range m.Signatures() {
		sameKey := func(earlier Signer) bool { return earlier.Key.Equal(s.Key) }
		if slices.ContainsFunc(t.signers, sameKey) {
			continue
		}
		doubt := trust.Check(s.Key, m.Surface().Server.Name, now)
		t.signers = append(t.signers, Signer{Key: s.Key, Comment: trust.Comment(s.Key), Trusted: doubt == nil})
		t.doubts = append(t.doubts, doubt)
		if doubt == nil {
			t.trusted++
		} else if trust.Revokes(s.Key) {
			t.hasRevoked = true
		}
	}
	return t
}

// checkThreshold requires that many trusted signers.
func (t tally) checkThreshold(threshold int) error {
	if t.trusted >= threshold {
		return nil
	}
	if len(t.signers) == 0 {
		return failure(finding.SignatureMissing, "it is not signed; its publisher can sign it with ssx sign")
	}
	state := "it is signed " + t.describe()
	if threshold > 1 {
		state = fmt.Sprintf("it needs %d trusted signers and has %d: %s", threshold, t.trusted, state)
	}
	switch {
	case t.hasRevoked:
		return failure(finding.SignerRevoked, "%s; ask its publisher for a new one", state)
	case len(t.signers) < threshold:
		return failure(finding.SignerUntrusted, "%s; have another trusted key sign it too", state)
	}
	return failure(finding.SignerUntrusted, "%s; get the publisher's key from a source you trust", state)
}

// describe names each signer, and says what stands against it.
func (t tally) describe() string {
	parts := make([]string, len(t.signers))
	for i, signer := range t.signers {
		parts[i] = "by " + signer.String()
		if t.doubts[i] != nil {
			parts[i] += ", which " + t.doubts[i].Error()
		}
	}
	return strings.Join(parts, ", and ")
}
