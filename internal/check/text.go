package check

import (
	"encoding/json"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/hidden"
)

// hiddenText reports each string and key that hides something. A finding carries
// the whole string, so that a caller can tell text that it knows from new text.
func hiddenText(s subject) (findings []finding.Finding) {
	for _, spot := range hidden.In(s.value()) {
		f := s.finding(finding.TextHidden, spot.Path, "hidden text: "+spot.Why)
		f.After, _ = json.Marshal(spot.Text) // A string always encodes.
		findings = append(findings, f)
	}
	return findings
}
