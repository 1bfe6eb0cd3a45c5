// Package sign adds a signature to a manifest.
package sign

import (
	"crypto"
	"crypto/ed25519"
	"errors"
	"time"

	"github.com/ssx-mcp/ssx/manifest"
)

// Manifest returns m signed by key, in place of all earlier signatures. The key
// is an [ed25519.PrivateKey] or any other Ed25519 signer, such as an agent. The
// time is a label, and is not signed.
//
// It does not judge m: open a manifest from elsewhere with package verify.
func Manifest(m *manifest.Manifest, key crypto.Signer, at time.Time) (*manifest.Manifest, error) {
	s, err := signature(m, key)
	if err != nil {
		return nil, err
	}
	return m.WithSignature(s, at), nil
}

// Add is like [Manifest], but keeps the signatures that m has. It returns m
// itself if the key is among them.
func Add(m *manifest.Manifest, key crypto.Signer, at time.Time) (*manifest.Manifest, error) {
	for _, earlier := range m.Signatures() {
		if earlier.Key.Equal(key.Public()) {
			return m, nil
		}
	}
	s, err := signature(m, key)
	if err != nil {
		return nil, err
	}
	return m.WithCosignature(s, at)
}

func signature(m *manifest.Manifest, key crypto.Signer) (manifest.Signature, error) {
	public, ok := key.Public().(ed25519.PublicKey)
	if !ok || len(public) != ed25519.PublicKeySize {
		return manifest.Signature{}, errors.New("the signing key is not Ed25519")
	}
	message, err := m.SignedBytes()
	if err != nil {
		return manifest.Signature{}, err
	}
	value, err := key.Sign(nil, message, crypto.Hash(0))
	if err != nil {
		return manifest.Signature{}, err
	}
	// An agent or a device may sign with another key than the one that it names.
	_, isLocal := key.(ed25519.PrivateKey)
	if !isLocal && !ed25519.Verify(public, message, value) {
		return manifest.Signature{}, errors.New("the signer returned a signature that does not verify")
	}
	return manifest.Signature{Key: public, Value: value}, nil
}
