package schema

import (
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Work is counted in steps, not seconds, so that a verdict is the same on every machine.
const (
	stepsPerQuestion  = 1_000_000
	stepsPerPair      = 3_000_000
	stepsPerSubschema = 10
)

// A Result is the answer for a pair of schemas.
type Result int

// The results.
const (
	Unknown    Result = iota // proven neither way
	Compatible               // the second schema accepts all that the first does
	Broken                   // a witness shows that it does not
)

// A Verdict is a result with its grounds.
type Verdict struct {
	Result  Result
	Witness any    // if Broken
	Reason  string // if Unknown
	Proviso string // if Broken, any flaw that the validator had to leave aside in a part of the witness
}

func unknown(reason string) Verdict {
	return Verdict{Result: Unknown, Reason: reason}
}

// A Pair asks whether the schema to accepts every value that from accepts.
type Pair struct {
	solver     *solver
	from, to   side
	subschemas int   // in both schemas together
	steps      int   // left for all further verdicts
	witnesses  int   // put to the validator so far
	invalid    error // why one of the schemas cannot be read
}

// A side is one schema of a pair, in its three forms.
type side struct {
	doc       *Document
	formula   *node
	validator *jsonschema.Schema // compiled for a witness
	isWhole   bool               // whether the validator serves for any value
}

// NewPair prepares the question. All its answers share one bound on work.
func NewPair(from, to *Document) *Pair {
	p := &Pair{solver: newSolver(), from: side{doc: from.mended()}, to: side{doc: to.mended()}, steps: stepsPerPair}
	for _, side := range p.sides() {
		formula, subschemas, err := p.solver.compile(side.doc)
		if err != nil {
			p.invalid = err
			break
		}
		side.formula = formula
		p.subschemas += subschemas
	}
	return p
}

func (p *Pair) sides() []*side {
	return []*side{&p.from, &p.to}
}

// Spent reports whether every further verdict would be unknown.
func (p *Pair) Spent() bool {
	return p.invalid != nil || p.steps <= 0
}

// Charge counts the caller's own work toward the bound.
func (p *Pair) Charge(steps int) {
	p.steps -= steps
}

// Verdict looks for a value that from accepts and to rejects. Given variants
// of the schemas, it looks only among the values that each of those rejects
// too, which ties a break to one edit.
func (p *Pair) Verdict(variants ...any) Verdict {
	if p.invalid != nil {
		return unknown("the schema cannot be read: " + p.invalid.Error())
	}
	if p.Spent() {
		return unknown(tooCostly.reason)
	}
	onlyDeclared := p.solver.declared([]*node{p.from.formula})
	goal := []condition{must(p.from.formula), must(onlyDeclared), mustNot(p.to.formula)}
	for _, variant := range variants {
		doc := NewDocument(variant)
		formula, subschemas, err := p.solver.compile(doc.mended())
		p.Charge(stepsPerSubschema*subschemas + doc.Work)
		if err != nil {
			return unknown("this edit cannot be judged apart from the others")
		}
		goal = append(goal, mustNot(formula))
	}

	allowance := min(p.steps, stepsPerQuestion)
	p.solver.steps = allowance
	verdict := p.decide(goal)
	p.Charge(allowance - p.solver.steps)
	return verdict
}

// decide searches for a witness: a value that meets the goal.
func (p *Pair) decide(goal []condition) Verdict {
	// Arguments and results are objects, so those make the best witnesses.
	object := p.solver.is(kindObject)
	result := p.solver.solve(plus(goal, must(object)))
	if result.status != found {
		result = result.orElse(p.solver.solve(plus(goal, mustNot(object))))
	}
	switch result.status {
	case impossible:
		return Verdict{Result: Compatible}
	case unsure:
		return unknown(result.reason)
	}
	return p.confirm(result)
}

// Overlap reports whether some value may satisfy both schemas. It is false only
// where that is proven, and makes no assumption about declared members.
func Overlap(a, b *Document) bool {
	p := NewPair(a, b)
	if p.invalid != nil {
		return true
	}
	p.solver.steps = stepsPerQuestion
	both := p.solver.solve([]condition{must(p.from.formula), must(p.to.formula)})
	return both.status != impossible
}
