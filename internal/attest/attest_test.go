package attest

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/sign"
	"github.com/ssx-mcp/ssx/verify"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	key      = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public   = key.Public().(ed25519.PublicKey)
	artifact = manifest.Artifact{Name: "server.tgz", Digest: canon.Digest([]byte("one"))}
)

func signedManifest(t *testing.T, schema string, artifacts ...manifest.Artifact) *manifest.Manifest {
	surface := &manifest.Surface{Tools: []manifest.Definition{{"name": "café", "inputSchema": fixture.JSON(t, schema)}}}
	m := must(manifest.Build(surface, manifest.Release{ScannedAt: time.Now(), Artifacts: artifacts}))
	return must(sign.Manifest(m, key, time.Now()))
}

func TestTheManifestStillVerifiesInsideTheBundle(t *testing.T) {
	m := signedManifest(t, `{"enum": [9007199254740993, 100000000000000000000000, 1e-7]}`, artifact)
	var bundle struct {
		DsseEnvelope struct {
			PayloadType string
			Payload     []byte
			Signatures  []struct{ Sig []byte }
		}
	}
	if err := json.Unmarshal(must(Bundle(must(Statement(m)), key)), &bundle); err != nil {
		t.Fatal(err)
	}
	envelope := bundle.DsseEnvelope
	message := fmt.Appendf(nil, "DSSEv1 28 application/vnd.in-toto+json %d %s", len(envelope.Payload), envelope.Payload)
	if !ed25519.Verify(public, message, envelope.Signatures[0].Sig) {
		t.Error("the envelope's signature does not hold")
	}
	var statement struct {
		Subject   []struct{ Digest struct{ Sha256 string } }
		Predicate json.RawMessage
	}
	if err := json.Unmarshal(envelope.Payload, &statement); err != nil {
		t.Fatal(err)
	}
	if len(statement.Subject) != 1 || "sha256:"+statement.Subject[0].Digest.Sha256 != artifact.Digest {
		t.Errorf("the subjects are %v", statement.Subject)
	}
	if _, err := verify.Manifest(statement.Predicate, keys.TrustList{{Key: public}}, verify.Expect{}); err != nil {
		t.Error(err)
	}
}

func TestWhatCannotBeStated(t *testing.T) {
	if _, err := Statement(signedManifest(t, `{}`)); !errors.Is(err, ErrNoArtifact) {
		t.Errorf("without an artifact: %v", err)
	}
	// The manifest is at the limit of nesting, and the statement is one level around it.
	deepest := strings.Repeat(`{"items":`, 194) + "{}" + strings.Repeat("}", 194)
	_, err := Statement(signedManifest(t, deepest, artifact))
	if err == nil || !strings.Contains(err.Error(), "the statement") || !strings.Contains(err.Error(), "limit") {
		t.Errorf("too deep: %v", err)
	}
}

// A misnamedKey signs with one key and names another, as a faulty agent could.
type misnamedKey struct{ ed25519.PrivateKey }

func (misnamedKey) Sign(_ io.Reader, message []byte, _ crypto.SignerOpts) ([]byte, error) {
	return ed25519.Sign(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, ed25519.SeedSize)), message), nil
}

func TestNoBundleIsMadeThatWouldNotVerify(t *testing.T) {
	if _, err := Bundle([]byte("{}"), misnamedKey{key}); err == nil {
		t.Error("a signature by another key was accepted")
	}
}
