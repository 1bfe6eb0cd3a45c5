package review

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/version"
)

// stepFor returns the smallest step that declares a finding. Some findings no step can declare.
func stepFor(f finding.Finding) (step version.Step, canBeDeclared bool) {
	switch f.Rule {
	case finding.TextHidden, finding.TextSuspect, finding.PolicyWeakened:
		return version.None, false
	case finding.NotCaptured, finding.NotCompared, finding.TooManyParts:
		// These say that something was not compared, and not that it changed.
		return version.None, false
	}
	switch f.Rule.Class() {
	case finding.Breaking, finding.Unknown, finding.Risky:
		return version.Major, true
	case finding.Added, finding.Compatible:
		return version.Minor, true
	case finding.Text, finding.Cosmetic:
		return version.Patch, true
	}
	return version.None, false
}

// passDeclared lets the changes pass that the step between two versions declares.
// If others are left that a larger step would declare, it returns a finding that says so.
func passDeclared(result *Result, before, after string) []finding.Finding {
	declared := version.StepBetween(before, after)
	needed := version.None
	for i, f := range result.Findings {
		step, canBeDeclared := stepFor(f)
		if !f.Fails || !canBeDeclared {
			continue
		}
		needed = max(needed, step)
		result.Findings[i].Fails = step > declared
	}
	if needed <= declared {
		return nil
	}
	message := fmt.Sprintf("these changes need %v, but %s", needed, describeStep(before, after))
	return []finding.Finding{{Rule: finding.VersionTooLow, Message: message}}
}

func describeStep(before, after string) string {
	order, _ := version.Compare(before, after)
	switch {
	case !version.IsReadable(before):
		return describeUnreadable("the baseline", before)
	case !version.IsReadable(after):
		return describeUnreadable("the source", after)
	case order == 0:
		return "the version is still " + after
	case order > 0:
		return fmt.Sprintf("the version went down from %s to %s", before, after)
	}
	return fmt.Sprintf("%s to %s is %v", before, after, version.StepBetween(before, after))
}

func describeUnreadable(side, text string) string {
	if text == "" {
		return side + " gives no version"
	}
	return fmt.Sprintf("%s gives %.80q, which is not a semantic version", side, text)
}
