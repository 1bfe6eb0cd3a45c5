package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Decision says whether a caller may use a tool, and with what care. Where
// several of the tool's definitions state a limit, the strictest holds.
type Decision struct {
	Tool manifest.Definition
	// Reason says why the caller may not use the tool. It is "" if the tool is eligible.
	Reason string

	terms []*formats.Terms
}

// Decide returns a decision for each tool, sorted by name. It is the one place
// where eligibility is decided.
func (p Policy) Decide(s *manifest.Surface, caller Caller) []Decision {
	bindings, unused := p.bind(s)
	findings := p.checkEach(s, bindings)
	doubts := withoutID(unused)

	decisions := make([]Decision, len(bindings))
	for i, b := range bindings {
		d := Decision{Tool: b.tool}
		for _, format := range formats.All {
			if def := b.usable(format); def != nil {
				d.terms = append(d.terms, &def.Terms)
			}
		}
		reasons := append(violations(findings[i]), doubts...)
		if len(reasons) == 0 {
			reasons = caller.refusals(d)
		}
		d.Reason = strings.Join(reasons, "; ")
		decisions[i] = d
	}
	slices.SortStableFunc(decisions, func(a, b Decision) int { return cmp.Compare(a.Tool.Name(), b.Tool.Name()) })
	return decisions
}

// withoutID returns a reason for each definition that has no id. It could restrict
// any tool, so it excludes them all.
func withoutID(unused Policy) (reasons []string) {
	for _, def := range unused {
		if def.ID.Value == "" {
			reasons = append(reasons, def.Source.Place()+" has no id, and may be meant for this tool")
		}
	}
	return reasons
}

// violations returns the findings that exclude a tool, as reasons. Warnings exclude nothing.
func violations(findings []finding.Finding) (reasons []string) {
	for _, f := range findings {
		if f.Rule.Class() == finding.Violation {
			reasons = append(reasons, "it violates the policy: "+f.Message)
		}
	}
	return reasons
}

// sideEffect is what the policy states. A hint is only the server's claim, so an
// unstated effect counts as consequential.
func (d Decision) sideEffect() string {
	effect := ""
	for _, t := range d.terms {
		if formats.SideEffects.Below(effect, t.SideEffect.Value) {
			effect = t.SideEffect.Value
		}
	}
	return cmp.Or(effect, "consequential")
}

// NeedsConfirmation reports whether a person must allow each call.
func (d Decision) NeedsConfirmation() bool {
	return slices.ContainsFunc(d.terms, func(t *formats.Terms) bool {
		if t.Confirmation.Value == "when_consequential" {
			return d.sideEffect() == "consequential"
		}
		return t.Confirmation.Value == "always"
	})
}

// NeedsRecheck reports whether eligibility must be decided again just before each call.
func (d Decision) NeedsRecheck() bool {
	return slices.ContainsFunc(d.terms, func(t *formats.Terms) bool { return t.Recheck.Value })
}

// Timeout returns how long a call may take, or 0 for no bound.
func (d Decision) Timeout() time.Duration {
	milliseconds, _ := d.lowest(func(t *formats.Terms) formats.Field[float64] { return t.TimeoutMs })
	return time.Duration(milliseconds) * time.Millisecond
}

// RateLimit returns how many calls a minute are allowed, if that is limited.
func (d Decision) RateLimit() (perMinute float64, limited bool) {
	return d.lowest(func(t *formats.Terms) formats.Field[float64] { return t.CallsPerMinute })
}

// lowest returns the lowest value that the tool's definitions state for a bound.
func (d Decision) lowest(boundOf func(*formats.Terms) formats.Field[float64]) (value float64, stated bool) {
	for _, t := range d.terms {
		bound := boundOf(t)
		if bound.Stated && (!stated || bound.Value < value) {
			value = bound.Value
			stated = true
		}
	}
	return value, stated
}

// Outputs returns the schema that the policy holds results to, or nil.
func (d Decision) Outputs() any {
	for _, t := range d.terms {
		if t.Results.Stated {
			return t.Results.Value
		}
	}
	return nil
}

// Listed returns the tool as a catalogue lists it, with the policy's guidance under _meta.
func (d Decision) Listed() map[string]any {
	guidance := map[string]any{}
	for _, t := range d.terms {
		for _, text := range t.Guidance {
			guidance[text.Name()] = text.Value
		}
	}
	if len(guidance) == 0 {
		return d.Tool
	}
	// The tool belongs to a signed surface, so only copies are changed.
	own, _ := d.Tool["_meta"].(map[string]any)
	meta := map[string]any{}
	maps.Copy(meta, own)
	maps.Copy(meta, guidance)
	listed := maps.Clone(d.Tool)
	listed["_meta"] = meta
	return listed
}

// Record returns the tool as a toolmodel record. A definition's version comes before the server's.
func (d Decision) Record(server manifest.Server) (any, error) {
	version := server.Version
	for _, t := range d.terms {
		version = cmp.Or(t.Version.Value, version)
	}
	return formats.ToRecord(d.Listed(), server.Name, version)
}
