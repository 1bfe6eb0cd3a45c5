// Package verify checks a manifest, offline, and hands over its content only
// if it passes. Every failure is an [*Error].
package verify

import (
	"cmp"
	"crypto/ed25519"
	"fmt"
	"time"

	"filippo.io/edwards25519"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
)

// An Error says why a manifest failed. Its rule tells an unknown signer from a
// bad signature.
type Error struct {
	Rule    finding.Rule
	Message string // may quote the manifest: escape it before showing it
}

func (e *Error) Error() string { return e.Message }

func failure(rule finding.Rule, format string, args ...any) error {
	return &Error{rule, fmt.Sprintf(format, args...)}
}

// Manifest returns the manifest in data if it is intact, signed by a key that
// the list trusts for its server, unexpired, and what the caller expects.
func Manifest(data []byte, trust keys.TrustList, want Expect) (*manifest.Manifest, error) {
	m, err := Intact(data, trust)
	if err != nil {
		return nil, err
	}
	if m.Signature() == nil {
		return nil, failure(finding.SignatureMissing, "it is not signed; its publisher can sign it with ssx sign")
	}
	if want.Now.IsZero() {
		want.Now = time.Now()
	}
	key := m.Signature().Key
	if err := trust.Check(key, m.Surface().Server.Name, want.Now); err != nil {
		return nil, failure(finding.SignerUntrusted,
			"it is signed by %s, which %v; get the publisher's key from a source you trust, and give it to --trust or ssx trust add",
			keys.Fingerprint(key), err)
	}
	if err := want.check(m); err != nil {
		return nil, err
	}
	return m, nil
}

// Intact returns the manifest in data if it is consistent, and any signature
// on it holds and is not by a key that the list revokes. That proves nothing
// about who wrote it: it suits a lock file, or a manifest about to be signed.
func Intact(data []byte, revocations keys.TrustList) (*manifest.Manifest, error) {
	m, err := manifest.Parse(data)
	if err != nil {
		return nil, failure(finding.ManifestInvalid, "%v", err)
	}
	// Side by side, since a signature's hash keeps only one processor busy.
	checks := []func() error{
		func() error { return checkSignature(m, revocations) },
		func() error { return checkConsistency(m) },
	}
	if err := cmp.Or(parallel.Map(checks, func(check func() error) error { return check() })...); err != nil {
		return nil, err
	}
	return m, nil
}

func checkConsistency(m *manifest.Manifest) error {
	if err := m.Check(); err != nil {
		return failure(finding.ManifestInconsistent, "it contradicts itself: %v; scan the server again", err)
	}
	return nil
}

func checkSignature(m *manifest.Manifest, revocations keys.TrustList) error {
	s := m.Signature()
	if s == nil {
		return nil
	}
	if hasSmallOrder(s.Key) {
		return failure(finding.SignatureInvalid, "its key has small order, so anyone could have made the signature")
	}
	message, err := m.SignedBytes()
	if err != nil {
		return failure(finding.ManifestInvalid, "%v", err)
	}
	if !ed25519.Verify(s.Key, message, s.Value) {
		return failure(finding.SignatureInvalid, "the signature does not match, so it was altered after signing; get it again from its publisher")
	}
	if revocations.Revokes(s.Key) {
		return failure(finding.SignerRevoked, "it is signed by %s, which is revoked; ask its publisher for a new one", keys.Fingerprint(s.Key))
	}
	return nil
}

// hasSmallOrder finds the keys for which ed25519.Verify accepts a forgery.
func hasSmallOrder(key ed25519.PublicKey) bool {
	point, err := new(edwards25519.Point).SetBytes(key)
	return err == nil && point.MultByCofactor(point).Equal(edwards25519.NewIdentityPoint()) == 1
}
