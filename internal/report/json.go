package report

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

func jsonReport(r result, _ Style) string {
	type subject struct {
		File      string    `json:"file"`
		Verified  bool      `json:"verified"`
		Server    string    `json:"server,omitempty"`
		Version   string    `json:"version,omitempty"`
		Signer    string    `json:"signer,omitempty"`
		ScannedAt time.Time `json:"scanned_at,omitzero"`
	}
	subjects := make([]subject, len(r.Subjects))
	for i, s := range r.Subjects {
		subjects[i] = subject{s.Name, s.Standing == review.Verified, s.Server.Name, s.Server.Version, signer(s), s.ScannedAt}
	}
	counts := map[finding.Class]int{}
	for _, c := range r.counts() {
		counts[c.Class] = c.N
	}
	return JSON(struct {
		OK        bool                  `json:"ok"`
		Summary   string                `json:"summary"`
		Bump      string                `json:"bump,omitempty"`
		Counts    map[finding.Class]int `json:"counts"`
		Manifests []subject             `json:"manifests"`
		Findings  []finding.Finding     `json:"findings"`
		Waived    []finding.Finding     `json:"waived"`
	}{
		len(r.Failing()) == 0, strings.Join(append([]string{r.title() + ": " + r.headline()}, r.standings()...), " "), r.bump(), counts, subjects,
		append([]finding.Finding{}, worstFirst(r.Findings)...), append([]finding.Finding{}, worstFirst(r.Waived)...),
	})
}

// JSON writes one of ssx's own structures, with untrusted text escaped.
func JSON(v any) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		panic(err) // only a fault in ssx can cause this, and it must not pass for a report
	}
	return safetext.Defuse(safetext.JSON(out.String()))
}
