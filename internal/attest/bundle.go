package attest

import (
	"crypto"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	bundleType  = "application/vnd.dev.sigstore.bundle.v0.3+json"
	payloadType = "application/vnd.in-toto+json"
)

// Bundle returns a Sigstore bundle that holds the statement, signed by key.
// It has no certificate and no entry in a transparency log, so its verifier needs the public key.
func Bundle(statement []byte, key crypto.Signer) ([]byte, error) {
	signature, err := signPayload(statement, key)
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	// The hint only helps a verifier to choose among its keys. This is how cosign derives it.
	hint := sha256.Sum256(public)
	encode := base64.StdEncoding.EncodeToString
	bundle, err := canon.Indent(map[string]any{
		"mediaType":            bundleType,
		"verificationMaterial": map[string]any{"publicKey": map[string]any{"hint": encode(hint[:])}},
		"dsseEnvelope": map[string]any{
			"payloadType": payloadType,
			"payload":     encode(statement),
			"signatures":  []any{map[string]any{"sig": encode(signature)}},
		},
	})
	if err != nil {
		return nil, fmt.Errorf("the bundle would be %w", err)
	}
	return bundle, nil
}

// signPayload signs as DSSE does, with plain Ed25519. The message starts with
// "DSSEv1" and a manifest's with a brace, so neither signature can pass for the other.
func signPayload(payload []byte, key crypto.Signer) ([]byte, error) {
	message := fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(payloadType), payloadType, len(payload), payload)
	signature, err := key.Sign(nil, message, crypto.Hash(0))
	if err != nil {
		return nil, err
	}
	// An agent may sign with another key than the one that it names.
	public, isEd25519 := key.Public().(ed25519.PublicKey)
	if !isEd25519 || !ed25519.Verify(public, message, signature) {
		return nil, errors.New("the signer returned a signature that does not verify")
	}
	return signature, nil
}

// PublicPEM returns the public half of key, in the form that cosign reads.
func PublicPEM(key crypto.Signer) ([]byte, error) {
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}), nil
}
