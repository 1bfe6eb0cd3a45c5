// Package schema decides whether one JSON Schema accepts all that another does.
//
// Both become formulas (compile.go), and a solver (solve.go) searches for a
// value that satisfies the first and not the second. The search is exhaustive
// where it ends empty-handed, so that is a proof. A value that it finds is
// shown only once an independent validator agrees. Anything else is unknown.
//
// One assumption holds: where an object lists properties, only the members that
// are declared for it are sent (declared.go).
package schema

import (
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ssx-mcp/ssx/canon"
)

// Work is counted in steps, not seconds, so that a verdict is the same on every machine.
const (
	stepsPerQuestion = 1_000_000
	stepsPerPair     = 3_000_000
	validatorSteps   = 300_000
	maxValidated     = 10_000 // subschemas
	maxOpaqueReach   = 24     // referenced schemas, where the validator's work cannot be counted
	maxWitnessBytes  = 128 << 10
)

const unconfirmed = "the validator does not confirm the value that seemed to break it"

// A Result is the answer for a pair of schemas.
type Result int

// The results.
const (
	Unknown Result = iota
	Compatible
	Broken
)

// A Verdict is a result with its grounds.
type Verdict struct {
	Result  Result
	Witness any    // if Broken
	Reason  string // if Unknown
}

// A Pair asks whether the schema to accepts every value that from accepts.
type Pair struct {
	solver     solver
	docs       [2]*Document
	roots      [2]*node
	subschemas int
	steps      int
	invalid    error
	validators [2]*jsonschema.Schema
}

// NewPair prepares the question. All its answers share one bound on work.
func NewPair(from, to *Document) *Pair {
	p := &Pair{docs: [2]*Document{from, to}, steps: stepsPerPair}
	p.solver = solver{graph: newGraph(), results: map[string]outcome{}, open: map[string]bool{}}
	for i, doc := range p.docs {
		root, count, err := p.solver.compile(doc)
		if p.roots[i], p.subschemas = root, p.subschemas+count; err != nil {
			p.invalid = err
			break
		}
	}
	return p
}

// Spent reports whether every further verdict would be unknown.
func (p *Pair) Spent() bool { return p.invalid != nil || p.steps <= 0 }

// Charge counts the caller's own work toward the bound.
func (p *Pair) Charge(steps int) { p.steps -= steps }

// Verdict looks for a value that from accepts and to rejects. Given variants
// of the schemas, it looks only among the values that each of those rejects
// too, which ties a break to one edit.
func (p *Pair) Verdict(variants ...any) Verdict {
	if p.invalid != nil {
		return Verdict{Reason: "the schema cannot be read: " + p.invalid.Error()}
	}
	if p.Spent() {
		return Verdict{Reason: tooCostly.reason}
	}
	s := &p.solver
	goal := []literal{must(p.roots[0]), must(s.declared(p.roots[:1])), mustNot(p.roots[1])}
	for _, variant := range variants {
		doc := NewDocument(variant)
		root, count, err := s.compile(doc)
		if p.steps -= 10*count + doc.Work; err != nil {
			return Verdict{Reason: "this edit cannot be judged apart from the others"}
		}
		goal = append(goal, mustNot(root))
	}
	allowance := min(p.steps, stepsPerQuestion)
	s.steps = allowance
	defer func() { p.steps -= allowance - s.steps }()

	// Arguments and results are objects, so those make the best witnesses.
	result := s.solve(append(goal, must(s.is(kindObject)))...)
	if result.status != found {
		result = result.orElse(s.solve(append(goal, mustNot(s.is(kindObject)))...))
	}
	switch result.status {
	case none:
		return Verdict{Result: Compatible}
	case unsure:
		return Verdict{Reason: result.reason}
	}
	if doubt := p.confirm(result); doubt != "" {
		return Verdict{Reason: doubt}
	}
	return Verdict{Result: Broken, Witness: result.value}
}

// confirm returns why a value cannot be shown as a witness, or "".
func (p *Pair) confirm(witness outcome) string {
	if weight(witness.value, maxWitnessBytes) < 0 {
		return tooLarge.reason
	}
	value := p.solver.subject(witness.value)
	cost := value.eval(p.roots[0]).cost + value.eval(p.roots[1]).cost
	if cost > validatorSteps || p.subschemas > maxValidated || !p.solver.spend(int(cost)) {
		return tooCostly.reason
	}
	for i, doc := range p.docs {
		if p.validators[i] != nil {
			continue
		}
		if p.solver.hasOpaque && len(doc.Reach("", doc.Root)) > maxOpaqueReach {
			return tooCostly.reason
		}
		var err error
		if p.validators[i], err = validator(canon.Normalize(doc.Root), false); err != nil {
			if witness.reason != "" {
				return witness.reason
			}
			lines := strings.Split(strings.ReplaceAll(err.Error(), rootURL, ""), "\n")
			return fmt.Sprintf("the validator cannot read the schema: %.200s", strings.TrimLeft(lines[len(lines)-1], " -"))
		}
	}
	if p.validators[0].Validate(witness.value) == nil && p.validators[1].Validate(witness.value) != nil {
		return ""
	}
	if witness.reason != "" {
		return witness.reason
	}
	return unconfirmed
}

// weight takes about the size of a value from room. Its parts may be shared, so
// it can be far larger than the work that built it.
func weight(value any, room int) int {
	room -= 2
	switch value := value.(type) {
	case string:
		room -= len(value)
	case []any:
		for i := 0; i < len(value) && room >= 0; i++ {
			room = weight(value[i], room)
		}
	case map[string]any:
		for key, member := range value {
			if room >= 0 {
				room = weight(member, room-len(key))
			}
		}
	}
	return room
}
