package schema

import (
	"errors"
	"fmt"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A FlawKind says why a schema cannot be used.
type FlawKind int

// The kinds of flaw.
const (
	Invalid FlawKind = iota
	Foreign          // in a dialect that ssx does not know
	TooLarge
)

// A Flaw is the first reason not to use a schema.
type Flaw struct {
	Kind        FlawKind
	At, Problem string
}

func (f *Flaw) Error() string { return fmt.Sprintf("#%.200s %s", f.At, f.Problem) }

// Check returns a [*Flaw] if the parts of the schema that are in use cannot be read.
func (d *Document) Check() error {
	_, _, err := newGraph().compile(d)
	return err
}

// Vet is stricter than [Document.Check]: the whole schema must fit its dialect's
// meta-schema, and refer to nothing outside itself.
func (d *Document) Vet() error {
	if d.plainlyValid() {
		return nil
	}
	return d.vetFully()
}

func (d *Document) vetFully() error {
	if err := d.Check(); err != nil {
		return err
	}
	if d.outside != "" {
		return &Flaw{Invalid, d.outside, "leads outside the schema, which a client must not load"}
	}
	failure, failed := errors.AsType[*jsonschema.ValidationError](metaSchemas[d.draft]().Validate(d.Root))
	if !failed {
		return nil
	}
	failure = firstCause(failure)
	return &Flaw{Invalid, pointerOf(failure.InstanceLocation), "is not valid: " + words(failure)}
}

var metaSchemas = map[draft]func() *jsonschema.Schema{
	draft4: metaSchema(jsonschema.Draft4), draft6: metaSchema(jsonschema.Draft6), draft7: metaSchema(jsonschema.Draft7),
	draft2019: metaSchema(jsonschema.Draft2019), draft2020: metaSchema(jsonschema.Draft2020),
}

func metaSchema(dialect *jsonschema.Draft) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema { return newCompiler(false).MustCompile(dialect.String()) })
}

// Overlap reports whether some value may satisfy both schemas. It is false only
// where that is proven, and makes no assumption about declared members.
func Overlap(a, b *Document) bool {
	p := NewPair(a, b)
	p.solver.steps = stepsPerQuestion
	return p.invalid != nil || p.solver.solve(must(p.roots[0]), must(p.roots[1])).status != none
}
