// Package verify checks a manifest, offline, and hands over its content only
// if it passes. Every failure is an [*Error].
package verify

import (
	"crypto/ed25519"
	"fmt"
	"time"

	"filippo.io/edwards25519"
	"golang.org/x/sync/errgroup"

	"github.com/ssx-mcp/ssx/finding"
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
	return &Error{Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// Manifest returns the manifest in data if it is intact, signed by a key that
// the list trusts for its server, unexpired, and what the caller expects.
func Manifest(data []byte, trust keys.TrustList, want Expect) (*manifest.Manifest, error) {
	m, err := Intact(data, trust)
	if err != nil {
		return nil, err
	}
	if want.Now.IsZero() {
		want.Now = time.Now()
	}
	if err := checkSigner(m, trust, want.Now); err != nil {
		return nil, err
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
	// The two checks run at once, since hashing for the signature keeps only one processor busy.
	var consistency errgroup.Group
	consistency.Go(m.Check)
	signatureErr := checkSignature(m, revocations)
	consistencyErr := consistency.Wait()

	// An altered manifest often fails both, and the signature says why.
	if signatureErr != nil {
		return nil, signatureErr
	}
	if consistencyErr != nil {
		return nil, failure(finding.ManifestInconsistent, "it contradicts itself: %v; scan the server again", consistencyErr)
	}
	return m, nil
}

// checkSigner requires a signature, by a key that is trusted for the manifest's server.
func checkSigner(m *manifest.Manifest, trust keys.TrustList, now time.Time) error {
	s := m.Signature()
	if s == nil {
		return failure(finding.SignatureMissing, "it is not signed; its publisher can sign it with ssx sign")
	}
	if err := trust.Check(s.Key, m.Surface().Server.Name, now); err != nil {
		return failure(finding.SignerUntrusted,
			"it is signed by %s, which %v; get the publisher's key from a source you trust", keys.Fingerprint(s.Key), err)
	}
	return nil
}

// checkSignature passes an unsigned manifest, and one whose signature holds and is not revoked.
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
		return failure(finding.SignatureInvalid,
			"the signature does not match, so it was altered after signing; get it again from its publisher")
	}
	if revocations.Revokes(s.Key) {
		return failure(finding.SignerRevoked,
			"it is signed by %s, which is revoked; ask its publisher for a new one", keys.Fingerprint(s.Key))
	}
	return nil
}

// hasSmallOrder finds the keys for which ed25519.Verify accepts a forgery.
func hasSmallOrder(key ed25519.PublicKey) bool {
	point, err := new(edwards25519.Point).SetBytes(key)
	if err != nil {
		return false // ed25519.Verify refuses a key that is not a point.
	}
	point.MultByCofactor(point)
	return point.Equal(edwards25519.NewIdentityPoint()) == 1
}
