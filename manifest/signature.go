package manifest

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	signatureSchema = "matrixscroll.signature.v1"
	algorithm       = "ed25519"
)

// A Signature is Ed25519 over [Manifest.SignedBytes]. The package comment says
// how it stands in the file.
type Signature struct {
	Key   ed25519.PublicKey
	Value []byte
}

// Signature returns the signature, unchecked, or nil if there is none.
func (m *Manifest) Signature() *Signature { return m.signature }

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
	return data, nil
}

// WithSignature returns a copy of the manifest that has s in place of any
// earlier signature.
func (m *Manifest) WithSignature(s Signature, at time.Time) *Manifest {
	signed := *m
	signed.signature = &s
	signed.doc = maps.Clone(m.doc)
	signed.doc["signature"] = map[string]any{
		"schema":     signatureSchema,
		"algorithm":  algorithm,
		"device_id":  deviceID(s.Key),
		"public_key": base64.StdEncoding.EncodeToString(s.Key),
		"mode":       "emulated",
		"signed_at":  timestamp(at),
		"value":      base64.StdEncoding.EncodeToString(s.Value),
	}
	return &signed
}

// decodeSignature checks the shape of the member "signature". It returns nil for an unsigned manifest.
func decodeSignature(v any) (*Signature, error) {
	if v == nil {
		return nil, nil
	}
	block, _ := v.(map[string]any)
	s := &Signature{Key: base64At(block, "public_key"), Value: base64At(block, "value")}
	switch {
	case block["schema"] != signatureSchema:
		return nil, errors.New("/signature/schema is not " + signatureSchema)
	case block["algorithm"] != algorithm:
		return nil, errors.New("/signature/algorithm is not " + algorithm)
	case len(s.Key) != ed25519.PublicKeySize:
		return nil, errors.New("/signature/public_key is not an Ed25519 key in base64")
	case len(s.Value) != ed25519.SignatureSize:
		return nil, errors.New("/signature/value is not an Ed25519 signature in base64")
	case block["device_id"] != deviceID(s.Key):
		return nil, errors.New("/signature/device_id does not belong to the public key")
	}
	return s, nil
}

// base64At returns nil unless the member is strict base64.
func base64At(block map[string]any, name string) []byte {
	text, _ := block[name].(string)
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
