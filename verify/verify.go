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

// Manifest returns the manifest in data if it is intact, signed by enough keys
// that the list trusts for its server, unexpired, and what the caller expects.
func Manifest(data []byte, trust keys.TrustList, want Expect) (*manifest.Manifest, error) {
	m, _, err := Signers(data, trust, want)
	return m, err
}

// Signers is [Manifest], and also says who signed: each key once, in the order
// of the file, whether it is trusted or not.
func Signers(data []byte, trust keys.TrustList, want Expect) (*manifest.Manifest, []Signer, error) {
	if want.Now.IsZero() {
		want.Now = time.Now()
	}
	m, err := parseUnaltered(data)
	if err != nil {
		return nil, nil, err
	}
	count := countSigners(m, trust, want.Now)
	if err := count.checkThreshold(max(want.Threshold, 1)); err != nil {
		return nil, nil, err
	}
	if err := want.Check(m); err != nil {
		return nil, nil, err
	}
	return m, count.signers, nil
}

// Intact returns the manifest in data if it is consistent, and every signature
// on it holds. If the list revokes one of its signers, it must trust another.
// That proves nothing about who wrote it: it suits a lock file, or a manifest
// about to be signed.
func Intact(data []byte, revocations keys.TrustList) (*manifest.Manifest, error) {
	m, err := parseUnaltered(data)
	if err != nil {
		return nil, err
	}
	count := countSigners(m, revocations, time.Now())
	if count.hasRevoked {
		err = count.checkThreshold(1)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// parseUnaltered returns a manifest that is consistent and whose signatures hold, whoever made them.
func parseUnaltered(data []byte) (*manifest.Manifest, error) {
	m, err := manifest.Parse(data)
	if err != nil {
		return nil, failure(finding.ManifestInvalid, "%v", err)
	}
	// The two checks run at once, since hashing for a signature keeps only one processor busy.
	var consistency errgroup.Group
	consistency.Go(m.Check)
	signatureErr := checkSignatures(m)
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

// checkSignatures passes an unsigned manifest, and one whose signatures all hold.
func checkSignatures(m *manifest.Manifest) error {
	if m.Signature() == nil {
		return nil
	}
	message, err := m.SignedBytes()
	if err != nil {
		return failure(finding.ManifestInvalid, "%v", err)
	}
	for i, s := range m.Signatures() {
		if hasSmallOrder(s.Key) {
			return failure(finding.SignatureInvalid,
				"its key %s has small order, so anyone could have made the signature", keys.Fingerprint(s.Key))
		}
		if ed25519.Verify(s.Key, message, s.Value) {
			continue
		}
		if i == 0 {
			return failure(finding.SignatureInvalid,
				"the signature does not match, so it was altered after signing; get it again from its publisher")
		}
		return failure(finding.SignatureInvalid,
			"the cosignature by %s is damaged or was made for other content; get the manifest again from its publisher",
			keys.Fingerprint(s.Key))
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
