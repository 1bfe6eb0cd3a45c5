package review

import (
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
)

// A form is one definition of a tool. Beside its surface, a pin may hold further forms:
// tools that no scan shows, and other definitions of tools that a scan does show.

// Expected returns the signed surface that a live list of tools is held to.
// Each tool stands in the approved form that the server shows. One that has
// only further forms stands there only if the server lists it.
func Expected(signed *manifest.Surface, forms, live []manifest.Definition) *manifest.Surface {
	if len(forms) == 0 {
		return signed
	}
	further := byName(forms)
	scanned := byName(signed.Tools)
	var shown []manifest.Definition
	for _, tool := range live {
		name := tool.Name()
		if len(further[name]) == 0 {
			continue
		}
		approved := slices.Concat(scanned[name], further[name])
		// A tool that matches no form is compared with the first.
		shown = append(shown, approved[max(indexOfForm(approved, tool), 0)])
		delete(further, name) // A name that is listed twice is then a finding.
	}
	return withTools(signed, shown)
}

// expectedFor is [Expected] for a manifest, which may be nil where the signed surface is a plain list.
func expectedFor(m *manifest.Manifest, signed, live *manifest.Surface) *manifest.Surface {
	return Expected(signed, formsOf(m), live.Tools)
}

// differencesFrom compares a surface with all that the manifest approves.
func (t *Trusted) differencesFrom(live *manifest.Surface) []finding.Finding {
	return Differences(expectedFor(t.Manifest, t.Surface(), live), live)
}

func formsOf(m *manifest.Manifest) []manifest.Definition {
	if m == nil {
		return nil
	}
	return m.Release().Forms
}

func byName(tools []manifest.Definition) map[string][]manifest.Definition {
	named := map[string][]manifest.Definition{}
	for _, tool := range tools {
		named[tool.Name()] = append(named[tool.Name()], tool)
	}
	return named
}

// withTools returns a copy of a surface in which some tools take the places of those with their names.
func withTools(s *manifest.Surface, tools []manifest.Definition) *manifest.Surface {
	replaced := byName(tools)
	changed := *s
	changed.Tools = slices.DeleteFunc(slices.Clone(s.Tools), func(tool manifest.Definition) bool {
		return replaced[tool.Name()] != nil
	})
	changed.Tools = append(changed.Tools, tools...)
	return &changed
}

// indexOfForm finds the form that says the same as a tool, or returns -1.
func indexOfForm(forms []manifest.Definition, tool manifest.Definition) int {
	return slices.IndexFunc(forms, func(form manifest.Definition) bool {
		if form.Name() != tool.Name() {
			return false
		}
		return canon.Equal(map[string]any(form), map[string]any(tool)) || len(compareForm([]manifest.Definition{form}, tool)) == 0
	})
}

func hasForm(forms []manifest.Definition, tool manifest.Definition) bool {
	return indexOfForm(forms, tool) >= 0
}

// compareForm says how a tool differs from the first of its approved forms. Without any, it is a new tool.
func compareForm(approved []manifest.Definition, tool manifest.Definition) []finding.Finding {
	before := &manifest.Surface{Tools: append([]manifest.Definition{}, approved[:min(len(approved), 1)]...)}
	return Differences(before, &manifest.Surface{Tools: []manifest.Definition{tool}})
}

// roundsOf splits forms into lists in which no name repeats. The forms of one
// list can stand in a surface together, so that one check serves them all.
func roundsOf(forms []manifest.Definition) [][]manifest.Definition {
	var rounds [][]manifest.Definition
	seen := map[string]int{}
	for _, form := range forms {
		round := seen[form.Name()]
		seen[form.Name()]++
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], form)
	}
	return rounds
}

// checkEachForm returns the findings on each form, when it stands in the surface. They are in the order of the forms.
func checkEachForm(s *manifest.Surface, forms []manifest.Definition, check func(*manifest.Surface) []finding.Finding) [][]finding.Finding {
	var rounds []map[string][]finding.Finding
	for _, round := range roundsOf(forms) {
		onTool := map[string][]finding.Finding{}
		for _, f := range check(withTools(s, round)) {
			if f.Kind == finding.Tool {
				onTool[f.Name] = append(onTool[f.Name], f)
			}
		}
		rounds = append(rounds, onTool)
	}
	found := make([][]finding.Finding, len(forms))
	seen := map[string]int{}
	for i, form := range forms {
		found[i] = rounds[seen[form.Name()]][form.Name()]
		seen[form.Name()]++
	}
	return found
}

// checkWithForms runs a check on a surface, and on each further form of its manifest.
func checkWithForms(s *manifest.Surface, m *manifest.Manifest, check func(*manifest.Surface) []finding.Finding) []finding.Finding {
	forms := formsOf(m)
	further := byName(forms)
	findings := slices.DeleteFunc(check(s), func(f finding.Finding) bool {
		return f.Rule == finding.PolicyUnused && further[f.Name] != nil
	})
	return append(findings, slices.Concat(checkEachForm(s, forms, check)...)...)
}

// Decide says whether a caller may use each tool of a manifest, and then each further form.
func (r Reviewer) Decide(trusted *Trusted, caller policy.Caller) []policy.Decision {
	chosen := r.Policy.Or(trusted.Policy())
	decisions := chosen.Decide(trusted.Surface(), caller)
	for _, round := range roundsOf(trusted.Release().Forms) {
		further := byName(round)
		for _, decision := range chosen.Decide(withTools(trusted.Surface(), round), caller) {
			if further[decision.Tool.Name()] != nil {
				decisions = append(decisions, decision)
			}
		}
	}
	return decisions
}

// newForms says what the further forms of a later manifest add to all that an earlier one approves.
func newForms(signed *manifest.Surface, earlier, later *manifest.Manifest) []finding.Finding {
	if len(formsOf(later)) == 0 {
		return nil
	}
	approved := byName(slices.Concat(signed.Tools, formsOf(earlier)))
	var findings []finding.Finding
	for _, form := range formsOf(later) {
		if !hasForm(approved[form.Name()], form) {
			findings = append(findings, compareForm(approved[form.Name()], form)...)
		}
	}
	return findings
}
