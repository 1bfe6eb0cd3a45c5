package schema

import (
	"errors"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// validator compiles a schema with an independent library.
func validator(schema any, formats bool) (*jsonschema.Schema, error) {
	c := newCompiler(formats)
	if err := c.AddResource(rootURL, schema); err != nil {
		return nil, err
	}
	return c.Compile(rootURL)
}

// newCompiler loads nothing, and enforces formats only if told to.
func newCompiler(formats bool) *jsonschema.Compiler {
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(noLoader{})
	c.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) { return compileRegex(source) })
	if formats {
		c.AssertFormat()
	} else { // it would enforce them up to draft-07
		for _, name := range append(sortedKeys(formatSamples), "period", "semver") {
			c.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error { return nil }})
		}
	}
	return c
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.New("ssx loads no reference") }

func (r *regex) String() string { return r.source }

func (r *regex) MatchString(s string) bool {
	matched, _ := r.match(s) // the solver has already given up on a match that times out
	return matched
}

var formatValidators sync.Map

func conforms(text string, formats []string) bool {
	for _, name := range formats {
		v, known := formatValidators.Load(name)
		if !known {
			compiled, err := validator(map[string]any{"format": name}, true)
			if err != nil {
				return false
			}
			v, _ = formatValidators.LoadOrStore(name, compiled)
		}
		if v.(*jsonschema.Schema).Validate(text) != nil {
			return false
		}
	}
	return true
}
