package manifest

import (
	"crypto/ed25519"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/canon"
)

var pinRelease = Release{
	ScannedAt: time.Unix(1700000000, 0).UTC(),
	Previous:  "sha256:" + strings.Repeat("a", 64),
	Reason:    "ticket 7",
	From: &Origin{
		Name:      "acme",
		Version:   "2.0.0",
		ScannedAt: time.Unix(1600000000, 5e8).UTC(),
		Digest:    "sha256:" + strings.Repeat("b", 64),
		Keys:      []ed25519.PublicKey{make([]byte, 32)},
	},
}

func buildPin(t *testing.T, release Release) *Manifest {
	t.Helper()
	m, err := Build(&Surface{}, release)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestHistoryIsReadBack(t *testing.T) {
	m, err := Parse([]byte(encode(t, buildPin(t, pinRelease))))
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(m.Release(), pinRelease) {
		t.Errorf("got %+v", m.Release())
	}
}

func TestDamagedHistory(t *testing.T) {
	good := encode(t, buildPin(t, pinRelease))
	key := `"` + strings.Repeat("A", 43) + `="`
	for _, c := range []struct{ from, to, want string }{
		{`"sha256:aaaa`, `"sha256:AAAA`, "/ssx/previous"},
		{`"ticket 7"`, `null`, "/ssx/reason"},
		{`"name": "acme"`, `"name": "acme", "only": "eu"`, "/ssx/release/only, which could be a restriction: upgrade"},
		{`"name": "acme",`, ``, "must have a name"},
		{`"2.0.0"`, `2`, "a version"},
		{`"sha256:bbbb`, `"bbbb`, "digest"},
		{`"2020-09-13T12:26:40.5Z"`, `"then"`, "/ssx/release/scanned_at"},
		{key, `"AAAA"`, "/ssx/release/keys/0"},
		{key, strings.Repeat(key+",", 16) + key, "limit"},
	} {
		_, err := Parse([]byte(strings.Replace(good, c.from, c.to, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %s: got %v, want %q", c.from, c.to, err, c.want)
		}
	}
}

func TestDigestCoversTheContentAndNoSignature(t *testing.T) {
	m := buildPin(t, pinRelease)
	signedBytes, _ := m.SignedBytes()
	want := canon.Digest(signedBytes)
	signed := m.WithSignature(Signature{Key: make([]byte, 32), Value: make([]byte, 64)}, time.Now())
	if got, err := signed.Digest(); got != want {
		t.Errorf("signed: got %s, %v", got, err)
	}
	other := pinRelease
	other.Reason = "ticket 8"
	if got, _ := buildPin(t, other).Digest(); got == want {
		t.Error("the reason is not covered")
	}
}

func TestTheFormsOfOneToolAreLimited(t *testing.T) {
	release := pinRelease
	for i := range maxFormsOfATool {
		release.Forms = append(release.Forms, Definition{"name": "t", "title": strconv.Itoa(i)}, Definition{"name": "u"})
	}
	buildPin(t, release)
	release.Forms = append(release.Forms, Definition{"name": "t"})
	if _, err := Build(&Surface{}, release); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}
