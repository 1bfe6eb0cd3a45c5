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
func (r Reviewer) addsHiddenText(p Proposal, findings []finding.Finding, formerNames map[string]string) bool {
	hidden := slices.DeleteFunc(withRule(findings, finding.TextHidden), r.Gate.Waives)
	if len(hidden) == 0 {
		return false
	}
	pinned := p.pinnedHiddenText()
	for _, f := range hidden {
		found := hiddenTextOf(f)
		if former, renamed := formerNames[f.Name]; renamed && f.Kind == finding.Tool {
			found.name = former
		}
		if !pinned[found] {
			return true
		}
	}
	return false
}

// pinnedHiddenText returns what the pinned manifest holds, in its surface and in its policy.
func (p Proposal) pinnedHiddenText() map[hiddenText]bool {
	if p.Pinned == nil {
		return nil
	}
	surface := p.Pinned.Surface()
	inPolicy := withRule(p.Stored.Check(surface), finding.TextHidden)
	pinned := map[hiddenText]bool{}
	for _, f := range slices.Concat(check.Hidden(surface), inPolicy) {
		pinned[hiddenTextOf(f)] = true
	}
	return pinned
}

func hiddenTextOf(f finding.Finding) hiddenText {
	return hiddenText{kind: f.Kind, name: f.Name, text: string(f.After)}
}
