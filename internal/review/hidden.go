package review

import (
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
)

// A hiddenText is one string with hidden text, and the definition that holds it.
// The same string in another tool is new, because nobody has approved it there.
type hiddenText struct {
	kind finding.Kind
	name string
	text string
}

// addsHiddenText reports whether the findings show hidden text that is neither pinned already nor waived.
func (r Reviewer) addsHiddenText(p Proposal, findings []finding.Finding, renames map[string]string) bool {
	hidden := slices.DeleteFunc(withRule(findings, finding.TextHidden), r.Gate.Waives)
	if len(hidden) == 0 || p.Pinned == nil {
		return len(hidden) > 0
	}
	surface := p.Pinned.Surface()
	pinned := slices.Concat(check.Hidden(surface), p.Stored.Check(surface))
	return len(newHiddenText(pinned, hidden, renames)) > 0
}

// newHiddenText returns the findings of hidden text that are among the current ones and not among the earlier.
func newHiddenText(earlier, current []finding.Finding, renames map[string]string) []finding.Finding {
	known := map[hiddenText]bool{}
	for _, f := range withRule(earlier, finding.TextHidden) {
		known[hiddenTextOf(f)] = true
	}
	return slices.DeleteFunc(withRule(current, finding.TextHidden), func(f finding.Finding) bool {
		found := hiddenTextOf(f)
		if former, isRenamed := renames[f.Name]; isRenamed && f.Kind == finding.Tool {
			found.name = former
		}
		return known[found]
	})
}

func hiddenTextOf(f finding.Finding) hiddenText {
	return hiddenText{kind: f.Kind, name: f.Name, text: string(f.After)}
}
