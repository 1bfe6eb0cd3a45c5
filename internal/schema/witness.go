package schema

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ssx-mcp/ssx/canon"
)

const maxWitnessBytes = 128 << 10

// The validator cannot be stopped, so its work is bounded before it starts.
const (
	maxValidatorSteps      = 300_000
	maxValidatorSubschemas = 10_000
	maxOpaqueReach         = 24 // referenced schemas, where the steps cannot be counted
)

const unconfirmed = "the validator does not confirm the value that seemed to break it"

// confirm asks the validator about a value that the solver found or guessed.
// For a guess, what the solver could not tell is the best reason for a failure.
func (p *Pair) confirm(witness outcome) Verdict {
	if roomAfter(witness.value, maxWitnessBytes) < 0 {
		return unknown(tooLarge.reason)
	}
	if witness.status == guessed && p.solver.hasFlaw { // The validator does not see the flaws, so it cannot tell.
		return unknown(witness.reason)
	}
	if !p.spendOnValidation(witness.value) {
		return unknown(tooCostly.reason)
	}
	p.witnesses++
	for _, side := range p.sides() {
		if side.validator == nil && p.solver.hidesTooMuchWork(side.doc) {
			return unknown(tooCostly.reason)
		}
		if err := side.compileFor(witness.value, p.witnesses); err != nil {
			return unknown(cmp.Or(witness.reason, describeUnreadable(err)))
		}
	}
	if accepts(p.from.validator, witness.value) && !accepts(p.to.validator, witness.value) {
		verdict := Verdict{Result: Broken, Witness: witness.value}
		if witness.status == presumed {
			verdict.Proviso = witness.reason
		}
		return verdict
	}
	return unknown(cmp.Or(witness.reason, unconfirmed))
}

// maxPruned is how many witnesses of a pair get a validator of their own. For more, one of the whole schema is cheaper.
const maxPruned = 3

// compileFor gives the side a validator that serves for the pair's nth witness.
func (s *side) compileFor(value any, nth int) (err error) {
	if s.validator != nil && s.isWhole {
		return nil
	}
	if nth <= maxPruned && s.doc.plainlyValid() {
		s.validator, err = newPrunedValidator(canon.Normalize(s.doc.prunedFor(value)))
		return err
	}
	s.isWhole = true
	s.validator, err = newValidator(canon.Normalize(s.doc.Root))
	return err
}

// spendOnValidation pays for the validator's work on a value, and reports
// whether that is within the limits.
func (p *Pair) spendOnValidation(value any) bool {
	e := p.solver.evaluator(value)
	cost := e.eval(p.from.formula).cost + e.eval(p.to.formula).cost
	if cost > maxValidatorSteps || p.subschemas > maxValidatorSubschemas {
		return false
	}
	return p.solver.spend(int(cost))
}

// hidesTooMuchWork reports whether the validator might follow many references
// that no formula shows, and whose cost is therefore not counted.
func (g *graph) hidesTooMuchWork(doc *Document) bool {
	return g.hasOpaque && len(doc.Reach("", doc.Root)) > maxOpaqueReach
}

// describeUnreadable keeps the last line of the validator's error, which is the most specific.
func describeUnreadable(err error) string {
	// A schema may have several flaws, and every run should name the same one.
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure := innermostCause(invalid.Err); failure != nil {
			err = failure
		}
	}
	lines := strings.Split(strings.ReplaceAll(err.Error(), rootURL, ""), "\n")
	last := strings.TrimLeft(lines[len(lines)-1], " -")
	return fmt.Sprintf("the validator cannot read the schema: %.200s", last)
}

// roomAfter takes about the size of a value from room, and stops below zero. The
// parts of a value may be shared, so it can be far larger than the work that built it.
func roomAfter(value any, room int) int {
	room -= 2
	switch value := value.(type) {
	case string:
		room -= len(value)
	case []any:
		for _, item := range value {
			if room < 0 {
				break
			}
			room = roomAfter(item, room)
		}
	case map[string]any:
		for key, member := range value {
			if room < 0 {
				break
			}
			room = roomAfter(member, room-len(key))
		}
	}
	return room
}
