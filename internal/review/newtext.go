package review

import (
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
)

// A flaggedText is one string with hidden or suspect text, and the definition that holds it.
// The same string in another tool is new, because nobody has approved it there.
type flaggedText struct {
	rule finding.Rule
	kind finding.Kind
	name string
	text string
}

func flagsText(f finding.Finding) bool {
	return f.Rule == finding.TextHidden || f.Rule == finding.TextSuspect
}

// onlyFlaggedText returns the findings of hidden and of suspect text.
func onlyFlaggedText(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !flagsText(f) })
}

// addsFlaggedText reports whether the findings show hidden or suspect text that is neither pinned already nor waived.
func (r Reviewer) addsFlaggedText(p Proposal, findings []finding.Finding, renames map[string]string) bool {
	flagged := slices.DeleteFunc(onlyFlaggedText(findings), r.Gate.Waives)
	if len(flagged) == 0 || p.Pinned == nil {
		return len(flagged) > 0
	}
	surface := p.Pinned.Surface()
	pinned := slices.Concat(check.Text(surface), p.Stored.Check(surface), p.Across.Before)
	return len(newFlaggedText(pinned, flagged, renames)) > 0
}

// newFlaggedText returns the findings of hidden or suspect text that are among the current ones and not the earlier.
func newFlaggedText(earlier, current []finding.Finding, renames map[string]string) []finding.Finding {
	known := map[flaggedText]bool{}
	for _, f := range onlyFlaggedText(earlier) {
		known[flaggedTextOf(f)] = true
	}
	return slices.DeleteFunc(onlyFlaggedText(current), func(f finding.Finding) bool {
		found := flaggedTextOf(f)
		if former, isRenamed := renames[f.Name]; isRenamed && f.Kind == finding.Tool {
			found.name = former
		}
		return known[found]
	})
}

func flaggedTextOf(f finding.Finding) flaggedText {
	return flaggedText{rule: f.Rule, kind: f.Kind, name: f.Name, text: string(f.After)}
}
