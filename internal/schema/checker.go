package schema

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ssx-mcp/ssx/canon"
)

const stepsPerValue = 20_000_000

// A Checker validates values against one schema, with bounded work. Like a
// witness, a verdict never rests on a format. It is safe for concurrent use.
type Checker struct {
	validator      *jsonschema.Schema
	dependsOnScope func() bool

	// The formula tells what the validator's work will cost, and which keys are declared.
	mu      sync.Mutex
	solver  *solver
	formula *node
}

// NewChecker fails for a schema that cannot be read, or that refers outside itself.
func NewChecker(schema any) (*Checker, error) {
	doc := NewDocument(schema)
	s := newSolver()
	formula, _, err := s.compile(doc)
	if err != nil {
		return nil, err
	}
	validator, err := newValidator(canon.Normalize(schema))
	if err != nil || s.hidesTooMuchWork(doc) {
		return nil, errors.New("it is not valid, or refers outside itself; ssx check says more")
	}
	dependsOnScope := sync.OnceValue(func() bool { return mayDependOnScope(schema) })
	return &Checker{validator: validator, dependsOnScope: dependsOnScope, solver: s, formula: formula}, nil
}

// A Misfit is a value that a schema does not accept.
type Misfit struct {
	Rule   string // in the schema's words only
	Detail string // may quote the value
}

// Check returns nil if the value fits. With exactKeys it also refuses a key that
// differs only in case from a declared name, since many parsers take those for one.
// The value may hold the arrays of package longarray.
func (c *Checker) Check(value any, exactKeys bool) *Misfit {
	value, tails := c.cutTails(value, exactKeys)
	left := fullBudget()
	if affordable := c.charge(&left, value); !affordable {
		return tooMuchWork()
	}
	if exactKeys {
		if misfit := c.checkKeys(value, left); misfit != nil {
			return misfit
		}
	}
	if failure := firstFailure(c.validator, value); failure != nil {
		return misfitOf(failure)
	}
	for _, t := range tails {
		if misfit := c.checkTail(t, &left); misfit != nil {
			return misfit
		}
	}
	return nil
}

func misfitOf(failure *jsonschema.ValidationError) *Misfit {
	_, at, _ := strings.Cut(failure.SchemaURL, "#")
	return &Misfit{
		Rule:   "it does not satisfy #" + at + pointerOf(failure.ErrorKind.KeywordPath()),
		Detail: fmt.Sprintf("at %q: %.300s", pointerOf(failure.InstanceLocation), describe(failure)),
	}
}

func tooMuchWork() *Misfit {
	return &Misfit{Rule: "it is past the limit on the work of validating it"}
}

// A budget is the work that is left for one value.
type budget struct {
	steps int     // for the solver
	cost  float64 // for the validator
}

func fullBudget() budget {
	return budget{steps: stepsPerValue, cost: stepsPerValue}
}

// charge takes the work of validating a value from a budget, and reports whether there was enough.
func (c *Checker) charge(left *budget, value any) (affordable bool) {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.solver.steps = left.steps
	left.cost -= c.solver.score(c.formula, value).cost
	left.steps = c.solver.steps
	return !c.solver.exhausted() && left.cost >= 0
}

func (c *Checker) checkKeys(value any, left budget) *Misfit {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.solver.steps = left.steps
	miscased := c.solver.miscasedKey(c.solver.declared([]*node{c.formula}), value)
	if c.solver.exhausted() {
		return tooMuchWork()
	}
	if miscased != "" {
		return &Misfit{Rule: "a key differs only in case from a declared one", Detail: fmt.Sprintf("%.80q", miscased)}
	}
	return nil
}
