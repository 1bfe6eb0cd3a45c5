package review

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/sign"
	"github.com/ssx-mcp/ssx/verify"
)

var (
	ownKey       = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, 32))
	publisherKey = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{2}, 32))
	launch       = "sha256:" + strings.Repeat("a", 64)
	otherLaunch  = "sha256:" + strings.Repeat("b", 64)
	noon         = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
)

func public(key ed25519.PrivateKey) ed25519.PublicKey { return key.Public().(ed25519.PublicKey) }

func tool(name, description string) string {
	return fmt.Sprintf(`{"name":%q,"description":"%s","inputSchema":{"type":"object"}}`, name, description)
}

func surfaceOf(t *testing.T, server string, tools ...string) *manifest.Surface {
	t.Helper()
	s, err := manifest.NewSurface(fixture.JSON(t, `{"tools":[`+strings.Join(tools, ",")+`]}`).(map[string]any))
	if err != nil {
		t.Fatal(err)
	}
	s.Server.Name = server
	return s
}

// limited returns a policy that gives a tool a rate limit. A higher one is weaker.
func limited(t *testing.T, id string, perMinute int) policy.Policy {
	t.Helper()
	const spec = "id: %s\nname: Tool\nversion: 1.0.0\ndescription: A tool.\ninputs: {type: object}\noutputs: {type: object}\nsafety: {rate_limit: %d}\n"
	p, err := policy.Parse("spec.yaml", fmt.Appendf(nil, spec, id, perMinute))
	if err != nil || len(p) != 1 {
		t.Fatal(p, err)
	}
	return p
}

// fileOf returns a manifest's file, signed unless the key is nil.
func fileOf(t *testing.T, key ed25519.PrivateKey, s *manifest.Surface, release manifest.Release) File {
	t.Helper()
	release.ScannedAt = noon
	m, err := manifest.Build(s, release)
	if err == nil && key != nil {
		m, err = sign.Manifest(m, key, noon)
	}
	if err != nil {
		t.Fatal(err)
	}
	data, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return File{Name: "m.json", Data: data}
}

func rulesOf(findings []finding.Finding) string {
	var rules []string
	for _, f := range findings {
		rules = append(rules, string(f.Rule))
	}
	return strings.Join(rules, " ")
}

func TestAdmit(t *testing.T) {
	notes := surfaceOf(t, "notes", tool("add", "Add."))
	notes.Server.URL = "https://notes.example"
	notes.Server.Package = "npm:@acme/notes"
	pinned := fileOf(t, ownKey, notes, manifest.Release{Launch: launch, ExpiresAt: noon.Add(2 * time.Hour)})
	fetched := func(origin, name string) File {
		return File{Name: "m.json", Data: pinned.Data, Fetched: true, Origin: origin, Package: name}
	}
	reviewer := func(entries ...keys.Entry) Reviewer {
		return Reviewer{Trust: entries, Expect: verify.Expect{Now: noon}}
	}
	own := keys.Entry{Key: public(ownKey)}
	for name, test := range map[string]struct {
		reviewer Reviewer
		file     File
		want     string
	}{
		"pinned":               {reviewer(own).For("notes", launch), pinned, "until 14:00"},
		"in another spelling":  {reviewer(own).For("notes", otherLaunch, launch), pinned, "until 14:00"},
		"trust ends first":     {reviewer(keys.Entry{Key: own.Key, ValidBefore: noon.Add(time.Hour)}), pinned, "until 13:00"},
		"an older line ended":  {reviewer(keys.Entry{Key: own.Key, ValidBefore: noon.Add(-time.Hour)}, own), pinned, "until 14:00"},
		"the zero reviewer":    {Reviewer{}, pinned, "signer-untrusted"},
		"out of scope":         {reviewer(keys.Entry{Key: own.Key, Servers: "weather"}), pinned, "signer-untrusted"},
		"revoked":              {reviewer(own, keys.Entry{Key: own.Key, Revoked: true}), pinned, "signer-revoked"},
		"another server":       {reviewer(own).For("bank", launch), pinned, "release-mismatch"},
		"another launch":       {reviewer(own).For("notes", otherLaunch), pinned, "server-unpinned"},
		"of another origin":    {reviewer(own), fetched("https://notes.example:8443", ""), "release-mismatch"},
		"of its origin":        {reviewer(own), fetched("https://NOTES.example:443", ""), "until 14:00"},
		"of another package":   {reviewer(own), fetched("", "@acme/mail"), "release-mismatch"},
		"of its package":       {reviewer(own), fetched("", "@acme/notes"), "until 14:00"},
		"no manifest":          {reviewer(own).For("notes", launch), File{}, "server-unpinned"},
		"no launch":            {reviewer(own).For("notes", launch), fileOf(t, ownKey, notes, manifest.Release{}), "server-unpinned"},
		"unsigned, but pinned": {reviewer(own).For("notes", launch), fileOf(t, nil, notes, manifest.Release{Launch: launch}), "signature-missing"},
	} {
		trusted, err := test.reviewer.Admit(test.file)
		var got string
		if failure, ok := errors.AsType[*verify.Error](err); ok {
			got = string(failure.Rule)
		} else if err == nil {
			got = "until " + trusted.Until.UTC().Format("15:04")
		}
		if got != test.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, test.want)
		}
	}
}

func TestDiffSaysWhoSignedAndRunsNothingUntrusted(t *testing.T) {
	notes := surfaceOf(t, "notes", tool("add", "Add."))
	signed := fileOf(t, ownKey, notes, manifest.Release{})
	unsigned := fileOf(t, nil, notes, manifest.Release{})
	expired := fileOf(t, ownKey, notes, manifest.Release{ExpiresAt: time.Now().Add(time.Hour)})
	tomorrow := verify.Expect{Now: time.Now().AddDate(0, 0, 1)}
	own := keys.TrustList{{Key: public(ownKey)}}
	others := keys.TrustList{{Key: public(publisherKey)}}
	for name, test := range map[string]struct {
		reviewer Reviewer
		baseline File
		want     Standing
	}{
		"a lock file":                    {Reviewer{}, unsigned, Unsigned},
		"an unknown signer":              {Reviewer{}, signed, Unverified},
		"a known signer":                 {Reviewer{Trust: own}, signed, Verified},
		"a signer who is not listed":     {Reviewer{Trust: others}, signed, Unverified},
		"a known signer, long ago":       {Reviewer{Trust: own, Expect: tomorrow}, expired, Unverified},
		"a required signer":              {Reviewer{Trust: own, Strict: true}, signed, Verified},
		"a lock file where trust is due": {Reviewer{Trust: own, Strict: true}, unsigned, Rejected},
		"an expectation of a lock file":  {Reviewer{Expect: verify.Expect{ServerName: "notes"}}, unsigned, Rejected},
	} {
		ran := false
		live := Input{Capture: func(bool) (*manifest.Surface, error) {
			ran = true
			return notes, nil
		}}
		result, err := test.reviewer.Diff(Input{File: test.baseline, IsManifest: true}, live)
		if err != nil {
			t.Fatal(err)
		}
		subject := result.Subjects[0]
		hasSigner := test.want == Verified || test.want == Unverified
		if subject.Standing != test.want || ran == (test.want == Rejected) || public(ownKey).Equal(subject.Signer) != hasSigner {
			t.Errorf("%s: the standing is %v and the signer %x, and it ran: %v", name, subject.Standing, subject.Signer, ran)
		}
	}
}

func TestAPolicyFollowsItsToolThroughARename(t *testing.T) {
	before := surfaceOf(t, "notes", tool("delete_note", "Delete a note."))
	baseline := fileOf(t, nil, before, manifest.Release{Policy: limited(t, "delete_note", 5).Values()})
	live := Input{Capture: func(bool) (*manifest.Surface, error) {
		return surfaceOf(t, "notes", tool("erase_note", "Delete a note.")), nil
	}}
	for perMinute, want := range map[int]string{5: "tool-renamed", 500: "tool-renamed policy-weakened"} {
		result, err := Reviewer{Policy: limited(t, "erase_note", perMinute)}.Diff(Input{File: baseline, IsManifest: true}, live)
		if err != nil {
			t.Fatal(err)
		}
		if got := rulesOf(result.Failing()); got != want {
			t.Errorf("with a limit of %d: got %q, want %q", perMinute, got, want)
		}
	}
}
