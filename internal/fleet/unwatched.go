package fleet

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
)

// unwatched returns a finding for each client config that has appeared beside the imported ones.
// A run for named servers has none.
func (f *Fleet) unwatched() []finding.Finding {
	if len(f.options.Names) > 0 {
		return nil
	}
	var findings []finding.Finding
	for _, config := range f.Project.Unwatched() {
		findings = append(findings, finding.Finding{Rule: finding.ConfigUnwatched, File: config.Path, Message: config.Message})
	}
	return findings
}

// UnwatchedWarnings has those findings as lines, for a command that makes no report.
func (f *Fleet) UnwatchedWarnings() []string {
	var warnings []string
	for _, found := range f.unwatched() {
		warnings = append(warnings, fmt.Sprintf("%s: %s (%s)", found.File, found.Message, found.Rule))
	}
	return warnings
}

// AddUnwatched adds those findings to the result of a round. Only the run's own settings apply to them.
func (f *Fleet) AddUnwatched(result *review.Result) {
	// The same classes and waivers have been read for each server, so they have no mistake.
	gate, _ := review.NewGate(f.options.FailOn, review.Matches(f.options.Ignore))
	gate.AddUnattached(result, f.unwatched())
}
