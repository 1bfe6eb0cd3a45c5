package schema

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

const stepsPerValue = 20_000_000

// A Checker validates values against one schema, with bounded work. Like a
// witness, a verdict never rests on a format.
type Checker struct {
	mu        sync.Mutex
	solver    solver
	root      *node
	validator *jsonschema.Schema
}

// NewChecker fails for a schema that cannot be read, or that refers outside itself.
func NewChecker(schema any) (*Checker, error) {
	c := &Checker{solver: solver{graph: newGraph()}}
	doc := NewDocument(schema)
	var err error
	if c.root, _, err = c.solver.compile(doc); err != nil {
		return nil, err
	}
	if c.validator, err = validator(canon.Normalize(schema), false); err != nil || c.solver.hasOpaque && len(doc.Reach("", schema)) > maxOpaqueReach {
		return nil, errors.New("it is not valid, or refers outside itself; ssx check says more")
	}
	return c, nil
}

// A Misfit is a value that a schema does not accept.
type Misfit struct {
	Rule   string // in the schema's words only
	Detail string // may quote the value
}

// Check returns nil if the value fits. With exactKeys it also refuses a key that
// differs only in case from a declared name, since many parsers
// take those for one.
func (c *Checker) Check(value any, exactKeys bool) *Misfit {
	c.mu.Lock()
	c.solver.steps = stepsPerValue
	cost, twin := c.solver.subject(value).eval(c.root).cost, ""
	if exactKeys {
		twin = c.solver.caseTwin(c.solver.declared([]*node{c.root}), value)
	}
	spent := c.solver.steps < 0
	c.mu.Unlock()
	switch {
	case spent || cost > stepsPerValue:
		return &Misfit{Rule: "it is past the limit on the work of validating it"}
	case twin != "":
		return &Misfit{"a key differs only in case from a declared one", fmt.Sprintf("%.80q", twin)}
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](c.validator.Validate(value))
	if !failed {
		return nil
	}
	failure = firstCause(failure)
	_, at, _ := strings.Cut(failure.SchemaURL, "#")
	return &Misfit{"it does not satisfy #" + at + pointerOf(failure.ErrorKind.KeywordPath()), fmt.Sprintf("at %q: %.300s", pointerOf(failure.InstanceLocation), words(failure))}
}

func firstCause(failure *jsonschema.ValidationError) *jsonschema.ValidationError {
	for len(failure.Causes) > 0 {
		failure = failure.Causes[0]
	}
	return failure
}

func words(failure *jsonschema.ValidationError) string {
	return failure.ErrorKind.LocalizedString(message.NewPrinter(language.English))
}

func pointerOf(keys []string) (at string) {
	for _, key := range keys {
		at = pointer.Join(at, key)
	}
	return at
}

// Fold spells a key as a parser that ignores case does.
func Fold(key string) string { return strings.ToLower(strings.ToUpper(key)) }

func (s *solver) caseTwin(declared *node, value any) string {
	if declared.op != opDeclared { // nothing below is described, so nothing can be slipped past
		return ""
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if twin := s.caseTwin(s.declaredItem(declared, i), item); twin != "" {
				return twin
			}
		}
	case map[string]any:
		names := s.scopeOf(declared).members
		for key, member := range value {
			if _, known := names[key]; !known && s.spend(len(names)) {
				for name := range names {
					if Fold(name) == Fold(key) {
						return key
					}
				}
			}
			if twin := s.caseTwin(s.declaredMember(declared, key), member); twin != "" {
				return twin
			}
		}
	}
	return ""
}
