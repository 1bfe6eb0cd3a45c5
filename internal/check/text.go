package check

import (
	"encoding/json"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/hidden"
	"github.com/ssx-mcp/ssx/internal/check/suspect"
)

// hiddenText reports each string and key that hides something.
func hiddenText(s subject) (findings []finding.Finding) {
	for _, spot := range hidden.In(s.value()) {
		f := s.finding(finding.TextHidden, spot.Path, "hidden text: "+spot.Why)
		findings = append(findings, withText(f, spot.Text))
	}
	return findings
}

// suspectText reports each string and key that gives a model orders beyond the use of its tool.
func suspectText(s subject) []finding.Finding {
	return s.suspectFindings(s.server.In(s.value(), s.tool()))
}

func (s subject) suspectFindings(spots []suspect.Spot) (findings []finding.Finding) {
	for _, spot := range spots {
		f := s.finding(finding.TextSuspect, spot.Path, "suspect text: "+spot.Why())
		findings = append(findings, withText(f, spot.Text))
	}
	return findings
}

// withText makes a finding carry the whole string, so that a caller can tell text that it knows from new text.
func withText(f finding.Finding, text string) finding.Finding {
	f.After, _ = json.Marshal(text) // A string always encodes.
	return f
}
