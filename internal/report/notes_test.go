package report

import (
	"crypto/ed25519"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
)

func TestEachSignerIsNamed(t *testing.T) {
	first := ed25519.PublicKey(strings.Repeat("a", ed25519.PublicKeySize))
	second := ed25519.PublicKey(strings.Repeat("b", ed25519.PublicKeySize))
	r := &review.Result{Subjects: []review.Subject{{
		Standing: review.Verified,
		Signer:   first,
		Signers:  []review.Signer{{Key: first, Name: "release key", Trusted: true}, {Key: second}},
	}}}
	for _, f := range Formats {
		out := strings.ReplaceAll(f.Render(r, Style{}), "&#43;", "+")
		for _, want := range []string{keys.Fingerprint(first) + " (release key)", keys.Fingerprint(second) + " (not trusted"} {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", f.Name, want, out)
			}
		}
	}
}

// watchedWithWaiver returns a round in which a server has another version and a waived change.
func watchedWithWaiver(t *testing.T) *review.Result {
	until := time.Date(2999, time.March, 2, 0, 0, 0, 0, time.UTC)
	gate, err := review.NewGate(nil, []review.Waiver{{Match: "t:/description", Reason: "holds a date", Until: until}})
	if err != nil {
		t.Fatal(err)
	}
	input := func(version, description string) review.Input {
		text := `{"serverInfo":{"name":"notes","version":"` + version + `"},"tools":[{"name":"t","description":"` + description + `"}]}`
		capture := func(bool) (*manifest.Surface, error) { return scan.File([]byte(text), scan.Options{}) }
		return review.Input{File: review.File{Name: version, Data: []byte(text)}, Capture: capture}
	}
	r, err := review.Reviewer{Gate: gate}.Diff(input("1.0", "Monday"), input("1.1", "Tuesday"))
	if err != nil {
		t.Fatal(err)
	}
	return review.Merge([]*review.Result{r})
}

func TestAWaiversReasonAndBothVersionsAreShown(t *testing.T) {
	r := watchedWithWaiver(t)
	for format, wanted := range map[string][]string{
		"text":      {"holds a date (until 2999-03-01)", "notes 1.0 → 1.1"},
		"markdown":  {"holds a date (until 2999-03-01)", "notes 1.0 → 1.1"},
		"summary":   {"holds a date (until 2999-03-01)", "notes 1.0 → 1.1"},
		"html":      {"Reason: holds a date (until 2999-03-01)", "notes 1.0 → 1.1"},
		"changelog": {"Tuesday", "notes 1.0 → 1.1"},
		"json":      {`"waiver": {"reason":"holds a date","until":"2999-03-01"}`, `"compared_version": "1.1"`},
		"sarif":     {`"justification": "holds a date (until 2999-03-01)"`},
		"junit":     {"reason: holds a date"},
	} {
		out := render(format, r, Style{})
		for _, want := range wanted {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, out)
			}
		}
	}
	if strings.Contains(render("markdown", r, Style{}), "Tuesday") {
		t.Error("Markdown lists what was waived")
	}
	if out := render("markdown", r, Style{Full: true}); !strings.Contains(out, "**waived** notes/t") {
		t.Error(out)
	}
}
