package review

import (
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
)

// waiverUse records what the waivers did in a review.
type waiverUse struct {
	// tried are the waivers that had their chance to match.
	tried []Waiver
	used  map[Waiver]bool
	of    map[findingID]Waiver
}

// A findingID has all that decides which waivers cover a finding.
type findingID struct {
	server, name, path string
	kind               finding.Kind
	rule               finding.Rule
}

func idOf(f finding.Finding) findingID {
	return findingID{server: f.Server, name: f.Name, path: f.Path, kind: f.Kind, rule: f.Rule}
}

func (u *waiverUse) makeMaps() {
	if u.used == nil {
		u.used = map[Waiver]bool{}
		u.of = map[findingID]Waiver{}
	}
}

func (u *waiverUse) merge(other waiverUse) {
	u.makeMaps()
	u.tried = append(u.tried, other.tried...)
	maps.Copy(u.used, other.used)
	maps.Copy(u.of, other.of)
}

// waive records a finding that the waivers cover.
func (r *Result) waive(f finding.Finding, waivers []Waiver) {
	f.Fails = false
	r.Waived = append(r.Waived, f)
	r.waivers.makeMaps()
	for _, waiver := range waivers {
		r.waivers.used[waiver] = true
	}
	withReason := slices.IndexFunc(waivers, func(w Waiver) bool { return w.Reason != "" })
	r.waivers.of[idOf(f)] = waivers[max(withReason, 0)]
}

// WaiverOf returns the waiver that set aside one of the waived findings.
func (r *Result) WaiverOf(f finding.Finding) Waiver {
	return r.waivers.of[idOf(f)]
}

// IdleWaivers returns the waivers that waived nothing, because they have lapsed or match nothing.
func (r *Result) IdleWaivers() []Waiver {
	var idle []Waiver
	listed := map[Waiver]bool{}
	for _, waiver := range r.waivers.tried {
		if !r.waivers.used[waiver] && !listed[waiver] {
			listed[waiver] = true
			idle = append(idle, waiver)
		}
	}
	return idle
}

// markTried records that the waivers had their chance. It is not called where
// nothing could be compared, since that says nothing about a waiver.
func (g Gate) markTried(result *Result, isRelevant func(pattern) bool) {
	for _, p := range g.waivers.all {
		if isRelevant(p) || p.HasLapsed() {
			result.waivers.tried = append(result.waivers.tried, p.Waiver)
		}
	}
}

func anyWaiver(pattern) bool { return true }

// A project has one list of waivers for all its commands. Those for the rules
// below are there for pin and check, and the others for watch.
func isForChecks(p pattern) bool {
	return p.rule == finding.TextHidden || p.rule == finding.TextSuspect || p.rule == finding.ToolShadowed
}

func isForChanges(p pattern) bool { return !isForChecks(p) }
