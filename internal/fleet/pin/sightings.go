package pin

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// readSighted returns what guard has withheld from the server, as far as this run is about it.
func (r *Run) readSighted(d *draft) []manifest.Definition {
	sighted, err := d.server.Withheld(d.launches, d.live.Server.Version).Read()
	if err != nil {
		r.options.Warn("what guard has withheld from " + d.server.Name + " is not known: " + err.Error())
	}
	if len(r.options.Tools) == 0 {
		return sighted
	}
	return slices.DeleteFunc(sighted, func(tool manifest.Definition) bool {
		return !slices.Contains(r.options.Tools, tool.Name())
	})
}

// reviewSightings shows each form that only guard has seen, and returns those that a person accepts.
func (r *Run) reviewSightings(d *draft) ([]manifest.Definition, error) {
	var accepted []manifest.Definition
	for _, sighting := range d.verdict.Sightings {
		name := sighting.Form.Name()
		heading := fmt.Sprintf("Guard has seen a definition of %.80q on %s that this scan does not show.", name, d.server.Name)
		text := "\n" + safetext.Defuse(safetext.Line(heading)) + "\n" + r.render(sighting.Findings) + "\n"
		if err := r.options.Console.Show(text); err != nil {
			return nil, err
		}
		if sighting.Doubt == "" || sighting.Doubt == review.ErrBreaksPolicy || !r.canAsk() {
			continue
		}
		question := question{text: fmt.Sprintf("Approve this %.80q?", name)}
		if sighting.Doubt == review.ErrOnlySighted {
			question.kind = aboutNewTool
		}
		if r.ask(question) {
			accepted = append(accepted, sighting.Form)
		}
	}
	return accepted, nil
}

// settleSightings forgets what needs no more attention, and says what is left.
// It fails only if the user asked for something to be signed that was not.
func (r *Run) settleSightings(d *draft) error {
	var left []review.Sighting
	settled := slices.Clone(d.sighted)
	for _, sighting := range d.verdict.Sightings {
		// What a person has declined comes back only if guard sees it again.
		if sighting.Doubt == "" || r.canAsk() && sighting.Doubt != review.ErrBreaksPolicy {
			continue
		}
		left = append(left, sighting)
		settled = slices.DeleteFunc(settled, sighting.Is)
	}
	if len(settled) > 0 {
		if err := d.server.Withheld(d.launches, d.live.Server.Version).Remove(settled); err != nil {
			r.options.Warn("what guard has withheld from " + d.server.Name + " cannot be cleared: " + err.Error())
		}
	}
	var failure error
	for _, err := range explainLeft(left) {
		if r.options.Pending && failure == nil {
			failure = err
		} else {
			r.options.Console.Remark(d.server.Name, err)
		}
	}
	return failure
}

// explainLeft has an error for each reason why sightings are not signed.
func explainLeft(left []review.Sighting) []error {
	var doubts []review.Refusal
	names := map[review.Refusal][]string{}
	for _, sighting := range left {
		if names[sighting.Doubt] == nil {
			doubts = append(doubts, sighting.Doubt)
		}
		names[sighting.Doubt] = append(names[sighting.Doubt], fmt.Sprintf("%.80q", sighting.Form.Name()))
	}
	var errs []error
	for _, doubt := range doubts {
		errs = append(errs, fmt.Errorf("guard goes on withholding %s, because %w", joinWithAnd(names[doubt]), doubt))
	}
	return errs
}
