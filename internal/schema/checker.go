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
	validator *jsonschema.Schema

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
	return &Checker{validator: validator, solver: s, formula: formula}, nil
}

// A Misfit is a value that a schema does not accept.
type Misfit struct {
	Rule   string // in the schema's words only
	Detail string // may quote the value
}

// Check returns nil if the value fits. With exactKeys it also refuses a key that
// differs only in case from a declared name, since many parsers take those for one.
func (c *Checker) Check(value any, exactKeys bool) *Misfit {
	if misfit := c.checkCostAndKeys(value, exactKeys); misfit != nil {
		return misfit
	}
	failure := firstFailure(c.validator, value)
	if failure == nil {
		return nil
	}
	_, at, _ := strings.Cut(failure.SchemaURL, "#")
	return &Misfit{
		Rule:   "it does not satisfy #" + at + pointerOf(failure.ErrorKind.KeywordPath()),
		Detail: fmt.Sprintf("at %q: %.300s", pointerOf(failure.InstanceLocation), describe(failure)),
	}
}

func (c *Checker) checkCostAndKeys(value any, exactKeys bool) *Misfit {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.solver.steps = stepsPerValue
	cost := c.solver.score(c.formula, value).cost
	miscased := ""
	if exactKeys {
		miscased = c.solver.miscasedKey(c.solver.declared([]*node{c.formula}), value)
	}
	if c.solver.exhausted() || cost > stepsPerValue {
		return &Misfit{Rule: "it is past the limit on the work of validating it"}
	}
	if miscased != "" {
		return &Misfit{Rule: "a key differs only in case from a declared one", Detail: fmt.Sprintf("%.80q", miscased)}
	}
	return nil
}
