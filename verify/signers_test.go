package verify

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"maps"
	"reflect"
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

type block = map[string]any

var (
	first, second, stranger = seeded(1), seeded(2), seeded(3)
	// lasting never expires, since Intact goes by the clock.
	lasting = must(manifest.Build(surface, manifest.Release{ScannedAt: scanned}))
)

func seeded(n byte) ed25519.PrivateKey { return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{n}, 32)) }

func publicOf(key ed25519.PrivateKey) ed25519.PublicKey { return key.Public().(ed25519.PublicKey) }

// listOf reads a trust list in which FIRST, SECOND and STRANGER stand for those keys.
func listOf(text string) keys.TrustList {
	fill := strings.NewReplacer(
		"FIRST", keys.Format(publicOf(first))+" first key",
		"SECOND", keys.Format(publicOf(second))+" second key",
		"STRANGER", keys.Format(publicOf(stranger)),
	)
	return must(keys.ParseTrust([]byte(fill.Replace(text))))
}

func documentOf(m *manifest.Manifest) block { return must(canon.Parse(must(m.Encode()))).(block) }

func blockOf(m *manifest.Manifest, key ed25519.PrivateKey) block {
	return documentOf(must(sign.Manifest(m, key, scanned)))["signature"].(block)
}

func with(b block, name string, value any) block {
	b = maps.Clone(b)
	b[name] = value
	return b
}

// fileWith assembles a manifest from signature blocks, as anyone could without a key.
func fileWith(head block, others ...any) []byte {
	if others != nil {
		head = with(head, "cosignatures", others)
	}
	return must(canon.Indent(with(documentOf(lasting), "signature", head)))
}

func ruleOf(err error) finding.Rule {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Rule
	}
	return ""
}

func TestSeveralSigners(t *testing.T) {
	a, b, foreign := blockOf(lasting, first), blockOf(lasting, second), blockOf(lasting, stranger)
	overOtherBytes := blockOf(unsigned, second)
	identity := append([]byte{1}, make([]byte, 31)...)
	forgery := manifest.Signature{Key: identity, Value: append(identity[:32:32], make([]byte, 32)...)}
	smallOrder := documentOf(lasting.WithSignature(forgery, scanned))["signature"]
	tooMany := make([]any, 16)
	for i := range tooMany {
		tooMany[i] = b
	}
	const (
		both      = "FIRST\nSECOND"
		invalid   = finding.ManifestInvalid
		broken    = finding.SignatureInvalid
		revoked   = finding.SignerRevoked
		untrusted = finding.SignerUntrusted
	)

	for name, c := range map[string]struct {
		data         []byte
		list         string
		threshold    int
		rule, intact finding.Rule
		says         string
	}{
		"two of two":             {data: fileWith(a, b), list: both, threshold: 2},
		"swapped":                {data: fileWith(b, a), list: both, threshold: 2},
		"only the cosigner":      {data: fileWith(a, b), list: "SECOND"},
		"behind a stranger":      {data: fileWith(foreign, a, b), list: both, threshold: 2},
		"a negative threshold":   {data: fileWith(foreign), list: both, threshold: -1, rule: untrusted},
		"stripped":               {data: fileWith(a), list: both, threshold: 2, rule: untrusted, says: "needs 2 trusted signers and has 1"},
		"repeated":               {data: fileWith(a, a), list: both, threshold: 2, rule: untrusted, says: "(first key); have"},
		"repeated at a new time": {data: fileWith(a, with(a, "signed_at", "2030-01-01T00:00:00Z")), list: both, threshold: 2, rule: untrusted},
		"listed twice":           {data: fileWith(a), list: "FIRST\nnotes FIRST", threshold: 2, rule: untrusted},
		"foreign":                {data: fileWith(a, foreign), list: both, threshold: 2, rule: untrusted, says: "not in the trust list"},
		"for another server":     {data: fileWith(a, b), list: "FIRST\nbilling SECOND", threshold: 2, rule: untrusted, says: "only for billing"},
		"one key has expired":    {data: fileWith(a, b), list: "* valid-before=20200101 FIRST\nSECOND", threshold: 2, rule: untrusted, says: "expired"},
		"rotated":                {data: fileWith(a, b), list: "* valid-before=20200101 FIRST\nSECOND"},
		"first revoked":          {data: fileWith(a, b), list: both + "\n@revoked FIRST"},
		"second revoked":         {data: fileWith(a, b), list: both + "\n@revoked SECOND"},
		"revoked, and needed":    {data: fileWith(a, b), list: both + "\n@revoked SECOND", threshold: 2, rule: revoked},
		"revoked, and stranger":  {data: fileWith(a, foreign), list: both + "\n@revoked FIRST", rule: revoked, intact: revoked},
		"stranger, and revoked":  {data: fileWith(foreign, a), list: both + "\n@revoked FIRST", rule: revoked, intact: revoked},
		"over other bytes":       {data: fileWith(a, overOtherBytes), list: "FIRST", rule: broken, intact: broken, says: "cosignature"},
		"a broken first":         {data: fileWith(overOtherBytes, a), list: "FIRST", rule: broken, intact: broken},
		"a broken repeat":        {data: fileWith(b, overOtherBytes), list: both, rule: broken, intact: broken},
		"another's value":        {data: fileWith(a, with(b, "value", a["value"])), list: both, rule: broken, intact: broken},
		"small order":            {data: fileWith(a, smallOrder), list: both, rule: broken, intact: broken, says: "small order"},
		"another's device":       {data: fileWith(a, with(b, "device_id", a["device_id"])), list: both, rule: invalid, intact: invalid, says: "/signature/cosignatures/0/device_id"},
		"nested":                 {data: fileWith(a, with(foreign, "cosignatures", []any{b})), list: both, rule: invalid, intact: invalid},
		"not a list":             {data: fileWith(with(a, "cosignatures", b)), list: both, rule: invalid, intact: invalid},
		"not a block":            {data: fileWith(a, b, nil), list: both, rule: invalid, intact: invalid},
		"at the limit":           {data: fileWith(a, tooMany[1:]...), list: both, threshold: 2},
		"over the limit":         {data: fileWith(a, tooMany...), list: both, rule: invalid, intact: invalid, says: "limit"},
	} {
		m, err := Manifest(c.data, listOf(c.list), Expect{Threshold: c.threshold})
		if ruleOf(err) != c.rule || (m == nil) != (c.rule != "") || !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%s: got %q (%v), want %q saying %q", name, ruleOf(err), err, c.rule, c.says)
		}
		m, err = Intact(c.data, listOf(c.list))
		if ruleOf(err) != c.intact || (m == nil) != (c.intact != "") {
			t.Errorf("%s: Intact gives %q (%v), want %q", name, ruleOf(err), err, c.intact)
		}
	}
}

func TestSignersAreListedOnce(t *testing.T) {
	a := blockOf(lasting, first)
	data := fileWith(blockOf(lasting, stranger), a, blockOf(lasting, second), a)
	_, got, err := Signers(data, listOf("FIRST\nSECOND\n@revoked SECOND"), Expect{})
	want := []Signer{
		{Key: publicOf(stranger)},
		{Key: publicOf(first), Comment: "first key", Trusted: true},
		{Key: publicOf(second), Comment: "second key"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAddingStopsAtTheLimit(t *testing.T) {
	m := lasting
	for n := range byte(16) {
		before := m
		m = must(sign.Add(m, seeded(n), scanned))
		if len(before.Signatures()) != int(n) {
			t.Fatal("Add changed the manifest that it was given")
		}
	}
	if _, err := Intact(must(m.Encode()), nil); err != nil {
		t.Error(err)
	}
	if _, err := sign.Add(m, seeded(16), scanned); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a 17th key: %v", err)
	}
	if again, err := sign.Add(m, seeded(5), time.Now()); again != m {
		t.Errorf("a key that has signed: %v", err)
	}
}

func TestVersionAndPackage(t *testing.T) {
	for _, c := range []struct {
		server manifest.Server
		want   Expect
		passes bool
	}{
		{manifest.Server{Version: "1.10.0"}, Expect{MinVersion: "1.9.0"}, true},
		{manifest.Server{Version: "v1.9.0+build"}, Expect{MinVersion: "1.9.0"}, true},
		{manifest.Server{Version: "1.9.0"}, Expect{MinVersion: "1.10.0"}, false},
		{manifest.Server{Version: "2.0.0-rc.1"}, Expect{MinVersion: "2.0.0"}, false},
		{manifest.Server{Version: "latest"}, Expect{MinVersion: "0.0.0"}, false},
		{manifest.Server{}, Expect{MinVersion: "0.0.0"}, false},
		{manifest.Server{Version: "1.0.0"}, Expect{MinVersion: "any"}, false},
		{manifest.Server{Package: "@acme/notes"}, Expect{Package: "@acme/notes"}, true},
		{manifest.Server{Package: "@acme/notes"}, Expect{Package: "@acme/other"}, false},
		{manifest.Server{Package: "npm:notes"}, Expect{Package: "notes"}, true},
		{manifest.Server{Package: "pypi:notes"}, Expect{Package: "notes"}, false},
		{manifest.Server{}, Expect{Package: "@acme/notes"}, false},
	} {
		m := must(manifest.Build(&manifest.Surface{Server: c.server}, manifest.Release{ScannedAt: scanned}))
		_, err := Manifest(signed(must(m.Encode()), key), trust, c.want)
		if c.passes != (err == nil) || (err != nil && ruleOf(err) != finding.ReleaseMismatch) {
			t.Errorf("%+v for %+v: %v", c.server, c.want, err)
		}
	}
}

func TestFrozenPinNamesWhatCameBefore(t *testing.T) {
	open := func(name string) *manifest.Manifest {
		return must(Intact(fixture.Read(t, "../testdata/frozen/"+name), nil))
	}
	pin := open("cosigned/pin.json").Release()
	if pin.Reason != "ticket 7" || pin.Previous != must(open("v1/project/manifests/notes.json").Digest()) {
		t.Errorf("the pin records %+v", pin)
	}
	release := open("cosigned/manifest.json")
	if pin.From.Digest != must(release.Digest()) || !pin.From.Keys[0].Equal(release.Signature().Key) {
		t.Errorf("the pin came from %+v", pin.From)
	}
}
