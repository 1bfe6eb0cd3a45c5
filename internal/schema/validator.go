package schema

import (
	"errors"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// newValidator compiles a schema with an independent library. It enforces no format.
func newValidator(schema any) (*jsonschema.Schema, error) {
	return compileWith(newCompilerWithoutFormats(), schema)
}

// newPrunedValidator is for a pruned schema, which has no formats and is known to be valid. The library
// checks no schema at this host against its meta-schema, and that is most of the work. It loads nothing from there.
func newPrunedValidator(schema any) (*jsonschema.Schema, error) {
	const address = "https://json-schema.org/ssx-pruned"
	c := newCompiler()
	if err := c.AddResource(address, schema); err != nil {
		return nil, err
	}
	return c.Compile(address)
}

func compileWith(c *jsonschema.Compiler, schema any) (*jsonschema.Schema, error) {
	if err := c.AddResource(rootURL, schema); err != nil {
		return nil, err
	}
	return c.Compile(rootURL)
}

// newCompiler sets the library up to load nothing, and to read patterns as the solver does.
func newCompiler() *jsonschema.Compiler {
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(noLoader{})
	c.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) { return compileRegex(source) })
	return c
}

// newCompilerWithoutFormats replaces each of the library's formats, which it
// would otherwise enforce up to draft-07.
func newCompilerWithoutFormats() *jsonschema.Compiler {
	c := newCompiler()
	acceptAll := func(any) error { return nil }
	for _, name := range append(sortedKeys(formatSamples), "period", "semver") {
		c.RegisterFormat(&jsonschema.Format{Name: name, Validate: acceptAll})
	}
	return c
}

// A noLoader replaces the library's own loader, which reads local files.
type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("ssx loads no reference")
}

func accepts(validator *jsonschema.Schema, value any) bool {
	return validator.Validate(value) == nil
}

// firstFailure returns the first of the innermost reasons to reject a value, or nil.
func firstFailure(validator *jsonschema.Schema, value any) *jsonschema.ValidationError {
	return innermostCause(validator.Validate(value))
}

func innermostCause(err error) *jsonschema.ValidationError {
	failure, failed := errors.AsType[*jsonschema.ValidationError](err)
	if !failed {
		return nil
	}
	for len(failure.Causes) > 0 {
		// The library visits members in no fixed order, and every run should name the same one.
		failure = slices.MinFunc(failure.Causes, func(a, b *jsonschema.ValidationError) int {
			return slices.Compare(a.InstanceLocation, b.InstanceLocation)
		})
	}
	return failure
}

func describe(failure *jsonschema.ValidationError) string {
	return failure.ErrorKind.LocalizedString(message.NewPrinter(language.English))
}

func pointerOf(keys []string) string {
	at := ""
	for _, key := range keys {
		at = pointer.Join(at, key)
	}
	return at
}

// hasFormats reports whether a text is in every one of the formats.
func hasFormats(text string, formats []string) bool {
	for _, name := range formats {
		validator, err := formatValidator(name)
		if err != nil || !accepts(validator, text) {
			return false
		}
	}
	return true
}

// formatValidators holds a *jsonschema.Schema for each format that has been asked about.
var formatValidators sync.Map

func formatValidator(name string) (*jsonschema.Schema, error) {
	if known, ok := formatValidators.Load(name); ok {
		return known.(*jsonschema.Schema), nil
	}
	c := newCompiler()
	c.AssertFormat()
	validator, err := compileWith(c, map[string]any{"format": name})
	if err != nil {
		return nil, err
	}
	formatValidators.Store(name, validator)
	return validator, nil
}
