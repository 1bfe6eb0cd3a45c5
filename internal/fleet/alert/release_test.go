//go:build unix

package alert

import (
	"crypto/ed25519"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/keys"
)

var publisherKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public().(ed25519.PublicKey)

// released is a drift that a publisher has signed.
func released(version string) *review.Result {
	r := drift("x")
	r.Subjects[0].Server.Name = "notes"
	r.Subjects[0].Release = &review.SignedRelease{
		Version: version,
		Signer:  review.Signer{Key: publisherKey, Name: "Acme", Trusted: true},
	}
	return r
}

func TestAnAlertNamesASignedRelease(t *testing.T) {
	const version = "2.1.0-<!channel>"
	signer := keys.Fingerprint(publisherKey) + " (Acme)"
	large := released(version)
	large.Findings = slices.Repeat(large.Findings, 2000)
	for name, r := range map[string]*review.Result{"a small change": released(version), "one that is cut": large} {
		t.Run(name, func(t *testing.T) {
			var body struct {
				Release map[string]string `json:"release"`
			}
			webhook := newReceiver(t, func(text string, _ http.Header) int {
				_ = json.Unmarshal([]byte(text), &body)
				return http.StatusOK
			})
			slack := newReceiver(t, takeAll)
			p := projectWith(t, webhook.url)
			p.Channels = append(p.Channels, config.Channel{Kind: "slack", Target: []string{slack.url}})
			if err := notify(t.Context(), p, r, "notes").Err; err != nil {
				t.Fatal(err)
			}

			if body.Release["version"] != version || body.Release["signer"] != signer {
				t.Errorf("the release is %q", body.Release)
			}
			alert := webhook.taken[0]
			for text, want := range map[string]string{
				alert.Summary:       "a release that its publisher has signed",
				alert.Text:          "the signed release " + version + ", by " + signer,
				slack.taken[0].Text: "the signed release 2.1.0-&lt;!channel&gt;, by " + signer,
			} {
				if !strings.Contains(text, want) {
					t.Errorf("%q is not in %.600s", want, text)
				}
			}
		})
	}
}

func TestAChangeIsNewsAgainOnceItIsSigned(t *testing.T) {
	f := newFleet(t)
	for _, reason := range []string{"HTTP 404", "the connection from port 40001 was reset"} {
		r := drift("x")
		r.Findings = append(r.Findings, failing(finding.ReleaseUnsigned, reason))
		f.run(t, r)
	}
	f.run(t, released("2.1.0"))
	f.run(t, released("2.1.0"))

	alerts := f.alerts(t)
	if len(alerts) != 2 {
		t.Fatalf("got %d alerts, want one before the release and one after", len(alerts))
	}
	if alerts[0].Release != nil || !strings.Contains(alerts[0].Summary, "no newer signed release") {
		t.Errorf("before the release: %+v", alerts[0])
	}
	if alerts[1].Release == nil || !strings.Contains(alerts[1].Next, "Approve the release") {
		t.Errorf("after it: %+v", alerts[1])
	}
}
