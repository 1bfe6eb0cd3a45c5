package schema

import (
	"fmt"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A FlawKind says why a schema cannot be used.
type FlawKind int

// The kinds of flaw.
const (
	Invalid  FlawKind = iota // against the rules of its dialect
	Foreign                  // in a dialect that ssx does not know
	TooLarge                 // past the limit on subschemas
)

// A Flaw is the first reason not to use a schema.
type Flaw struct {
	Kind    FlawKind
	At      string // a pointer into the schema
	Problem string // continues a sentence that starts with the place
}

func (f *Flaw) Error() string {
	return fmt.Sprintf("#%.200s %s", f.At, f.Problem)
}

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
	if d.outsideRef != "" {
		return &Flaw{Kind: Invalid, At: d.outsideRef, Problem: "leads outside the schema, which a client must not load"}
	}
	metaSchema := metaSchemas[d.draft]()
	failure := firstFailure(metaSchema, d.Root)
	if failure == nil {
		return nil
	}
	return &Flaw{Kind: Invalid, At: pointerOf(failure.InstanceLocation), Problem: "is not valid: " + describe(failure)}
}

// Each meta-schema is compiled on its first use, since most runs need none.
var metaSchemas = map[draft]func() *jsonschema.Schema{
	draft4:    lazyMetaSchema(jsonschema.Draft4),
	draft6:    lazyMetaSchema(jsonschema.Draft6),
	draft7:    lazyMetaSchema(jsonschema.Draft7),
	draft2019: lazyMetaSchema(jsonschema.Draft2019),
	draft2020: lazyMetaSchema(jsonschema.Draft2020),
}

func lazyMetaSchema(dialect *jsonschema.Draft) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema {
		return newCompilerWithoutFormats().MustCompile(dialect.String())
	})
}
