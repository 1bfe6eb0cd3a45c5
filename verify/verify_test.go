package verify

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/sign"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	key      = ed25519.NewKeyFromSeed(make([]byte, 32))
	trust    = keys.TrustList{{Key: key.Public().(ed25519.PublicKey)}}
	scanned  = time.Unix(1700000000, 0)
	artifact = manifest.Artifact{Name: "app.tgz", Digest: canon.Digest([]byte("one"))}
	surface  = &manifest.Surface{
		Server: manifest.Server{Name: "notes", Version: "1"},
		Tools:  []manifest.Definition{{"name": "a", "description": "One."}},
	}
	unsigned = must(manifest.Build(surface, manifest.Release{
		ScannedAt: scanned,
		ExpiresAt: scanned.Add(48 * time.Hour),
		Artifacts: []manifest.Artifact{artifact},
	}))
)

func signed(data []byte, key ed25519.PrivateKey) []byte {
	return must(must(sign.Manifest(must(manifest.Parse(data)), key, scanned)).Encode())
}

func TestManifest(t *testing.T) {
	plain := must(unsigned.Encode())
	good := signed(plain, key)
	bare := must(must(manifest.Build(surface, manifest.Release{ScannedAt: scanned})).Encode())
	edit := func(data []byte, from, to string) []byte { return bytes.Replace(data, []byte(from), []byte(to), 1) }
	identity := append([]byte{1}, make([]byte, 31)...)
	forgery := manifest.Signature{Key: identity, Value: append(identity[:32:32], make([]byte, 32)...)}
	forged := must(unsigned.WithSignature(forgery, scanned).Encode())
	renamed := []manifest.Artifact{{Name: "renamed", Digest: artifact.Digest}}
	oneMore := []manifest.Artifact{artifact, {Name: "app.tgz", Digest: canon.Digest(nil)}}

	for name, c := range map[string]struct {
		data  []byte
		extra keys.Entry
		want  Expect
		rule  finding.Rule
	}{
		"as expected":      {data: good, want: Expect{ServerName: "notes", ServerVersion: "1", MaxAge: 2 * time.Hour, Artifacts: renamed}},
		"unsigned members": {data: edit(edit(good, `"emulated"`, `"hardware"`), `{`, `{"pqc_signatures": [1],`)},
		"foreign members":  {data: signed(edit(plain, `{`, `{"vendor": [2.0, 1e-7],`), key)},
		"not JSON":         {data: good[:50], rule: finding.ManifestInvalid},
		"repeated key":     {data: edit(good, `{`, `{"tools": [],`), rule: finding.ManifestInvalid},
		"another device":   {data: edit(good, `"MS-`, `"XX-`), rule: finding.ManifestInvalid},
		"unsigned":         {data: plain, rule: finding.SignatureMissing},
		"altered":          {data: edit(good, "One.", "Two."), rule: finding.SignatureInvalid},
		"added to":         {data: edit(good, `{`, `{"note": "",`), rule: finding.SignatureInvalid},
		"small order":      {data: forged, extra: keys.Entry{Key: identity}, rule: finding.SignatureInvalid},
		"inconsistent":     {data: signed(edit(plain, "One.", "Two."), key), rule: finding.ManifestInconsistent},
		"a stranger's":     {data: signed(plain, ed25519.NewKeyFromSeed(identity)), rule: finding.SignerUntrusted},
		"revoked":          {data: good, extra: keys.Entry{Key: trust[0].Key, Revoked: true}, rule: finding.SignerRevoked},
		"expired":          {data: good, want: Expect{Now: scanned.Add(48 * time.Hour)}, rule: finding.ManifestExpired},
		"too old":          {data: good, want: Expect{MaxAge: time.Minute}, rule: finding.ManifestExpired},
		"from the future":  {data: good, want: Expect{MaxAge: time.Hour, Now: scanned.Add(-time.Hour)}, rule: finding.ManifestExpired},
		"no artifacts":     {data: signed(bare, key), want: Expect{Artifacts: renamed}, rule: finding.ReleaseMismatch},
		"another server":   {data: good, want: Expect{ServerName: "billing"}, rule: finding.ReleaseMismatch},
		"another version":  {data: good, want: Expect{ServerVersion: "2"}, rule: finding.ReleaseMismatch},
		"another artifact": {data: good, want: Expect{Artifacts: oneMore}, rule: finding.ReleaseMismatch},
	} {
		if c.want.Now.IsZero() {
			c.want.Now = scanned.Add(time.Hour)
		}
		m, err := Manifest(c.data, append(keys.TrustList{c.extra}, trust...), c.want)
		var rule finding.Rule
		if failure, ok := errors.AsType[*Error](err); ok {
			rule = failure.Rule
		}
		if rule != c.rule || (m == nil) != (c.rule != "") {
			t.Errorf("%s: got %q (%v), want %q", name, rule, err, c.rule)
		}
		if err != nil && strings.Contains(err.Error(), " --") {
			t.Errorf("%s: the message names a flag: %v", name, err)
		}
	}
}

func TestMatrixScrollsOwnManifest(t *testing.T) {
	data := fixture.Read(t, fixture.Shared(t, "interop/manifests/*.signed.json")[0])
	signer := must(manifest.Parse(data)).Signature().Key
	if m, err := Manifest(data, keys.TrustList{{Key: signer}}, Expect{}); err != nil || !m.Surface().HashOnly {
		t.Error(err)
	}
}
