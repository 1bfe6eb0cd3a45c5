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

	// all has the surfaces of the project as it would be.
	all map[string]*manifest.Surface
}

// with returns what would be wrong with a server if it offered another surface.
func (a Across) with(s *manifest.Surface) []finding.Finding {
	if a.all == nil {
		return nil
	}
	all := maps.Clone(a.all)
	all[s.Server.Name] = s
	return check.Across(all)[s.Server.Name]
}

// AcrossProject checks a project's servers together, as they are pinned and with some surfaces in place of their pins.
func AcrossProject(pinned, proposed map[string]*manifest.Surface) map[string]Across {
	all := maps.Clone(pinned)
	maps.Copy(all, proposed)
	before := check.Across(pinned)
	after := check.Across(all)
	found := map[string]Across{}
	for name := range all {
		found[name] = Across{Before: before[name], After: after[name], all: all}
	}
	return found
}

// NewlySuspect returns the text in a pin that has become suspect because of another server's new tools.
func (r Reviewer) NewlySuspect(surface *manifest.Surface, across Across) *Result {
	name := surface.Server.Name
	return Gate{waivers: r.Gate.waivers}.result(name, surface, newFlaggedText(across.Before, across.After, nil))
}
