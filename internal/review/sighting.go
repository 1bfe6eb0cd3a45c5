package review

import (
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
)

// The reasons why a form that only guard has seen is not signed.
const (
	ErrOnlySighted  = Refusal("a tool that only guard has seen is not signed unasked")
	ErrAnotherForm  = Refusal("another form of a signed tool is signed only by an answer at the prompt")
	ErrBreaksPolicy = Refusal("it violates the policy")
)

// A Sighting is a form that guard has seen, and that neither the scan nor the pin has.
type Sighting struct {
	Form manifest.Definition
	// Findings say how it differs from the approved tool, and what the checks find in it.
	Findings *Result
	// Doubt is why it is left out of the pin. It is empty if it is signed.
	Doubt Refusal
}

// Is reports whether a tool is the one that was sighted.
func (s Sighting) Is(tool manifest.Definition) bool {
	return hasForm([]manifest.Definition{s.Form}, tool)
}

// CountUnapproved returns how many tools have a form among these that the manifest does not approve.
func (t *Trusted) CountUnapproved(forms []manifest.Definition) int {
	approved := byName(slices.Concat(t.Surface().Tools, t.Release().Forms))
	names := map[string]bool{}
	for _, form := range forms {
		if !hasForm(approved[form.Name()], form) {
			names[form.Name()] = true
		}
	}
	return len(names)
}

// chooseForms returns the further forms to sign with the surface, and what has come of each sighting.
func (r Reviewer) chooseForms(p Proposal, chosen policy.Policy, changes []finding.Finding) ([]manifest.Definition, []Sighting) {
	if p.DropForms {
		return nil, nil
	}
	changed := changedTools(changes)
	forms := withoutViolators(chosen, p.Surface, p.carriedForms(changed))
	// What guard saw of a tool that has changed may be from before the change.
	fresh := slices.DeleteFunc(slices.Clone(p.Sighted), func(form manifest.Definition) bool { return changed[form.Name()] })
	sightings := r.judgeSightings(p, chosen, forms, fresh)
	for _, sighting := range sightings {
		if sighting.Doubt == "" {
			forms = append(forms, sighting.Form)
		}
	}
	return forms, sightings
}

// carriedForms returns the approved forms that outlast the new pin. A change to a tool drops all its other forms.
func (p Proposal) carriedForms(changed map[string]bool) []manifest.Definition {
	if p.Pinned == nil {
		return nil
	}
	forms := p.Pinned.Release().Forms
	further := byName(forms)
	live := byName(p.Surface.Tools)
	return slices.DeleteFunc(slices.Concat(p.Pinned.Surface().Tools, forms), func(form manifest.Definition) bool {
		name := form.Name()
		return further[name] == nil || changed[name] || hasForm(live[name], form)
	})
}

// changedTools names the tools that the new pin would add, change or remove.
func changedTools(changes []finding.Finding) map[string]bool {
	changed := map[string]bool{}
	for _, f := range changes {
		changed[f.Name] = changed[f.Name] || f.Kind == finding.Tool
	}
	for _, former := range formerNames(changes) {
		changed[former] = true
	}
	return changed
}

// withoutViolators drops the forms that violate a policy. Guard then withholds them, and they come back as sightings.
func withoutViolators(chosen policy.Policy, s *manifest.Surface, forms []manifest.Definition) []manifest.Definition {
	var kept []manifest.Definition
	for i, found := range checkEachForm(s, forms, chosen.Check) {
		if len(only(found, finding.Violation)) == 0 {
			kept = append(kept, forms[i])
		}
	}
	return kept
}

// judgeSightings holds the forms that are not approved yet to all the checks that a scanned tool gets.
func (r Reviewer) judgeSightings(p Proposal, chosen policy.Policy, carried, sighted []manifest.Definition) []Sighting {
	if len(sighted) == 0 {
		return nil
	}
	approved := byName(slices.Concat(p.Surface.Tools, carried))
	forms := slices.DeleteFunc(slices.Clone(sighted), func(form manifest.Definition) bool {
		return hasForm(approved[form.Name()], form)
	})
	versions := byName(forms)
	checked := checkEachForm(p.Surface, forms, func(s *manifest.Surface) []finding.Finding {
		return append(only(check.Surface(s), finding.Risky, finding.Violation), p.Across.with(s)...)
	})
	held := checkEachForm(p.Surface, forms, chosen.Check)

	sightings := make([]Sighting, len(forms))
	for i, form := range forms {
		name := form.Name()
		violations := only(held[i], finding.Violation)
		changes := slices.DeleteFunc(compareForm(approved[name], form), flagsText)
		found := Gate{waivers: r.Gate.waivers}.result(p.Name, p.Surface, checked[i])
		isFlagged := slices.ContainsFunc(found.Findings, flagsText)
		Gate{}.add(found, p.Name, p.Surface.Server.Name, slices.Concat(changes, violations))

		sightings[i] = Sighting{Form: form, Findings: found}
		switch {
		case len(violations) > 0:
			sightings[i].Doubt = ErrBreaksPolicy
		case hasForm(p.Accepted, form):
		case len(approved[name]) > 0 || len(versions[name]) > 1:
			sightings[i].Doubt = ErrAnotherForm
		case isFlagged:
			sightings[i].Doubt = ErrFlaggedText
		case r.Publisher != nil:
			sightings[i].Doubt = ErrUnvouched
		case !p.TakeNewTools:
			sightings[i].Doubt = ErrOnlySighted
		}
	}
	return sightings
}

// sameForms reports whether the new pin would approve just the forms that the current one does.
func (p Proposal) sameForms(forms []manifest.Definition) bool {
	pinned := p.Pinned.Release().Forms
	if len(forms) == 0 && len(pinned) == 0 {
		return true
	}
	before := slices.Concat(p.Pinned.Surface().Tools, pinned)
	after := slices.Concat(p.Surface.Tools, forms)
	return holdsAll(before, after) && holdsAll(after, before)
}

func holdsAll(forms, others []manifest.Definition) bool {
	named := byName(forms)
	return !slices.ContainsFunc(others, func(other manifest.Definition) bool { return !hasForm(named[other.Name()], other) })
}
