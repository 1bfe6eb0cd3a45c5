package review

import (
	"maps"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/manifest"
)

// Across is what is wrong with a server only because the project's other servers stand beside it.
type Across struct {
	// Before is for the project as it is pinned, and After is for the project as it would be.
	Before, After []finding.Finding
}

// AcrossProject checks a project's servers together, as they are pinned and with some surfaces in place of their pins.
func AcrossProject(pinned, proposed map[string]*manifest.Surface) map[string]Across {
	all := maps.Clone(pinned)
	maps.Copy(all, proposed)
	before := check.Across(pinned)
	found := map[string]Across{}
	for name, after := range check.Across(all) {
		found[name] = Across{Before: before[name], After: after}
	}
	return found
}

// NewlySuspect returns the text in a pin that has become suspect because of another server's new tools.
func (r Reviewer) NewlySuspect(surface *manifest.Surface, across Across) *Result {
	name := surface.Server.Name
	return Gate{waivers: r.Gate.waivers}.result(name, surface, newFlaggedText(across.Before, across.After, nil))
}
