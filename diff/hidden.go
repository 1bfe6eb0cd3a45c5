package diff

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/hidden"
)

// newHiddenText reports the hidden text in after. Text that before had too, in any place, is not a change.
func newHiddenText(before, after any) []change {
	spots := hidden.In(after)
	if len(spots) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, spot := range hidden.In(before) {
		known[spot.Text] = true
	}
	var changes []change
	for _, spot := range spots {
		if known[spot.Text] {
			continue
		}
		c := change{path: spot.Path, before: absent, after: spot.Text}
		changes = append(changes, c.as(finding.TextHidden, "hidden text: "+spot.Why))
	}
	return changes
}
