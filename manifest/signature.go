package manifest

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	signatureSchema = "matrixscroll.signature.v1"
	algorithm       = "ed25519"
	// maxSignatures bounds the work of verifying, since each signature hashes the whole manifest.
	maxSignatures = 16
)

// A Signature is Ed25519 over [Manifest.SignedBytes]. The package comment says
// how it stands in the file.
type Signature struct {
	Key   ed25519.PublicKey
	Value []byte
}

// Signature returns the first signature, unchecked, or nil if there is none.
func (m *Manifest) Signature() *Signature {
	if len(m.signatures) == 0 {
		return nil
	}
	return &m.signatures[0]
}

// Signatures returns the first signature and then the cosignatures, unchecked.
// There are at most 16, and a key may be among them twice.
func (m *Manifest) Signatures() []Signature { return slices.Clip(m.signatures) }

// SignedBytes returns what a signature covers: the manifest less signature and
// pqc_signatures, in the Matrix Scroll encoding.
func (m *Manifest) SignedBytes() ([]byte, error) {
	content := maps.Clone(m.doc)
	delete(content, "signature")
	delete(content, "pqc_signatures")
	data, err := canon.Scroll(content)
	if err != nil {
		return nil, fmt.Errorf("the manifest would be %w", err)
	}
	m.digest.Store(new(canon.Digest(data)))
	return data, nil
}

// Digest returns the digest of [Manifest.SignedBytes]. It identifies the
// content, whoever has signed it and however the file is laid out.
func (m *Manifest) Digest() (string, error) {
	if m.digest.Load() == nil {
		if _, err := m.SignedBytes(); err != nil {
			return "", err
		}
	}
	return *m.digest.Load(), nil
}

// WithSignature returns a copy of the manifest that has s in place of all
// earlier signatures.
func (m *Manifest) WithSignature(s Signature, at time.Time) *Manifest {
	return m.withBlock(signatureJSON(s, at), []Signature{s})
}

// WithCosignature returns a copy of the manifest that has s after its other
// signatures, if there are any. It fails at the limit of 16 signatures.
func (m *Manifest) WithCosignature(s Signature, at time.Time) (*Manifest, error) {
	if len(m.signatures) == 0 {
		return m.WithSignature(s, at), nil
	}
	if len(m.signatures) == maxSignatures {
		return nil, fmt.Errorf("it has reached the limit of %d signatures", maxSignatures)
	}
	block := maps.Clone(m.doc["signature"].(map[string]any))
	others, _ := block["cosignatures"].([]any)
	block["cosignatures"] = append(slices.Clone(others), signatureJSON(s, at))
	return m.withBlock(block, append(slices.Clone(m.signatures), s)), nil
}

// withBlock returns a copy of the manifest with another member "signature", which holds these signatures.
func (m *Manifest) withBlock(block map[string]any, signatures []Signature) *Manifest {
	doc := maps.Clone(m.doc)
	doc["signature"] = block
	signed := &Manifest{doc: doc, entries: m.entries, surface: m.surface, release: m.release, signatures: signatures}
	signed.digest.Store(m.digest.Load())
	return signed
}

func signatureJSON(s Signature, at time.Time) map[string]any {
	return map[string]any{
		"schema":     signatureSchema,
		"algorithm":  algorithm,
		"device_id":  deviceID(s.Key),
		"public_key": base64.StdEncoding.EncodeToString(s.Key),
		"mode":       "emulated",
		"signed_at":  timestamp(at),
		"value":      base64.StdEncoding.EncodeToString(s.Value),
	}
}

// decodeSignatures checks the shape of the member "signature". It returns nil for an unsigned manifest.
func decodeSignatures(v any) ([]Signature, error) {
	if v == nil {
		return nil, nil
	}
	block, _ := v.(map[string]any)
	first, err := decodeSignature(block)
	if err != nil {
		return nil, fmt.Errorf("/signature%w", err)
	}
	others, err := decodeCosignatures(block["cosignatures"])
	if err != nil {
		return nil, fmt.Errorf("/signature/cosignatures%w", err)
	}
	return append([]Signature{first}, others...), nil
}

// decodeCosignatures returns errors that continue the list's pointer.
func decodeCosignatures(v any) ([]Signature, error) {
	items, ok := v.([]any)
	if !ok && v != nil {
		return nil, errors.New(" is not an array")
	}
	if len(items) >= maxSignatures {
		return nil, fmt.Errorf(" is over the limit of %d signatures in all", maxSignatures)
	}
	var signatures []Signature
	for i, item := range items {
		block, _ := item.(map[string]any)
		s, err := decodeSignature(block)
		if err != nil {
			return nil, fmt.Errorf("/%d%w", i, err)
		}
		// A nested one would look like an approval, and never be checked.
		if _, nested := block["cosignatures"]; nested {
			return nil, fmt.Errorf("/%d has cosignatures of its own; they all belong in one list", i)
		}
		signatures = append(signatures, s)
	}
	return signatures, nil
}

// decodeSignature returns errors that continue the block's pointer.
func decodeSignature(block map[string]any) (Signature, error) {
	s := Signature{Key: decodeBase64(block["public_key"]), Value: decodeBase64(block["value"])}
	switch {
	case block["schema"] != signatureSchema:
		return Signature{}, errors.New("/schema is not " + signatureSchema)
	case block["algorithm"] != algorithm:
		return Signature{}, errors.New("/algorithm is not " + algorithm)
	case len(s.Key) != ed25519.PublicKeySize:
		return Signature{}, errors.New("/public_key is not an Ed25519 key in base64")
	case len(s.Value) != ed25519.SignatureSize:
		return Signature{}, errors.New("/value is not an Ed25519 signature in base64")
	case block["device_id"] != deviceID(s.Key):
		return Signature{}, errors.New("/device_id does not belong to the public key")
	}
	return s, nil
}

// decodeBase64 returns nil unless the value is strict base64.
func decodeBase64(v any) []byte {
	text, _ := v.(string)
	data, err := base64.StdEncoding.Strict().DecodeString(text)
	if err != nil {
		return nil
	}
	return data
}

func deviceID(key ed25519.PublicKey) string {
	sum := sha256.Sum256(key)
	return fmt.Sprintf("MS-%X-%X", sum[:2], sum[2:4])
}
