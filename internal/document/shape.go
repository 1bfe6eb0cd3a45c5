package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xrash/smetrics"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Shape says what a value must look like. It tells report of each problem,
// and never quotes a value, which could be a secret.
type Shape func(v any, at string, report func(at, problem string))

// A Problem is one way in which a document misses its shape.
type Problem struct {
	Doc     Doc // the member at fault
	Message string
}

func (p Problem) Error() string { return p.Doc.Place() + ": " + p.Message }

// Check returns the document's problems, each with its member's name.
func (d Doc) Check(shape Shape) (problems []Problem) {
	shape(d.Value, "", func(at, problem string) {
		member := strings.Join(pointer.Keys(at), ".")
		if member == "" {
			member = "it"
		}
		problems = append(problems, Problem{d.Get(at), member + " " + problem})
	})
	return problems
}

// Anything is the shape of every value.
func Anything(any, string, func(string, string)) {}

// Is is the shape of the values that pass a test.
func Is(expected string, test func(any) bool) Shape {
	return func(v any, at string, report func(string, string)) {
		if !test(v) {
			report(at, "must be "+expected)
		}
	}
}

// Bool is true or false.
var Bool = Is("true or false", func(v any) bool {
	_, ok := boolOf(v)
	return ok
})

// Scalar is text, a number or a boolean.
var Scalar = Is("text, a number or a boolean", func(v any) bool {
	_, ok := scalarOf(v)
	return ok
})

// NoMost stands for no upper bound.
const NoMost = math.MaxInt

func bounds(least, most int) string {
	switch {
	case most == NoMost:
		return fmt.Sprint("at least ", least)
	case least == most:
		return fmt.Sprint("exactly ", most)
	case least == 0:
		return fmt.Sprint("at most ", most)
	}
	return fmt.Sprint(least, " to ", most)
}

// Text is a string with so many characters.
func Text(least, most int) Shape {
	return func(v any, at string, report func(string, string)) {
		text, ok := textOf(v)
		if _, number := v.(json.Number); number {
			report(at, "must be text; put it in quotes")
		} else if !ok {
			report(at, "must be text")
		} else if n := utf8.RuneCountInString(text); n < least || n > most {
			report(at, fmt.Sprintf("must have %s characters, and has %d", bounds(least, most), n))
		}
	}
}

// Matching is a string that matches an expression.
func Matching(expression string) Shape {
	re := lazy.Regexp(expression)
	return Is("text that matches "+expression, func(v any) bool {
		text, ok := v.(string)
		return ok && re().MatchString(text)
	})
}

// Word is one of some words.
func Word(words ...string) Shape {
	return Is("one of "+strings.Join(words, ", "), func(v any) bool {
		text, ok := v.(string)
		return ok && slices.Contains(words, text)
	})
}

// Integer is a whole number within bounds.
func Integer(least, most int) Shape {
	return Is("a whole number, "+bounds(least, most), func(v any) bool {
		number, _ := v.(json.Number)
		n, err := number.Float64()
		return err == nil && n == math.Trunc(n) && float64(least) <= n && n <= float64(most)
	})
}

// OrNull also admits null.
func OrNull(shape Shape) Shape {
	return func(v any, at string, report func(string, string)) {
		if v != nil {
			shape(v, at, report)
		}
	}
}

// All is every one of some shapes.
func All(shapes ...Shape) Shape {
	return func(v any, at string, report func(string, string)) {
		for _, shape := range shapes {
			shape(v, at, report)
		}
	}
}

// List is an array with so many items.
func List(least, most int, item Shape) Shape {
	return func(v any, at string, report func(string, string)) {
		items, ok := v.([]any)
		if !ok {
			report(at, "must be a list")
		} else if len(items) < least || len(items) > most {
			report(at, fmt.Sprintf("must have %s items, and has %d", bounds(least, most), len(items)))
		}
		for i, v := range items {
			item(v, pointer.Index(at, i), report)
		}
	}
}

// Set is a list in which no item repeats.
func Set(least, most int, item Shape) Shape {
	return All(List(least, most, item), func(v any, at string, report func(string, string)) {
		items, _ := v.([]any)
		for i, v := range items[:min(len(items), most)] {
			if slices.ContainsFunc(items[:i], func(earlier any) bool { return canon.Equal(earlier, v) }) {
				report(pointer.Index(at, i), "repeats an earlier item")
			}
		}
	})
}

// Fields are an object's members. A name that ends in ? is optional, and the
// name * stands for all others, which are otherwise refused.
type Fields map[string]Shape

// Object is an object with those fields.
func Object(fields Fields) Shape {
	return func(v any, at string, report func(string, string)) {
		members, ok := v.(map[string]any)
		if !ok {
			report(at, "must be an object")
			return
		}
		names := slices.Sorted(maps.Keys(fields))
		for _, name := range slices.Sorted(maps.Keys(members)) {
			shape := fields["*"]
			if i := slices.IndexFunc(names, func(field string) bool { return field != "*" && strings.TrimSuffix(field, "?") == name }); i >= 0 {
				shape = fields[names[i]]
			}
			if shape == nil {
				report(pointer.Join(at, name), "is not known"+suggestion(name, names))
			} else {
				shape(members[name], pointer.Join(at, name), report)
			}
		}
		for _, name := range names {
			if _, present := members[name]; !present && name != "*" && !strings.HasSuffix(name, "?") {
				report(pointer.Join(at, name), "is missing")
			}
		}
	}
}

func suggestion(name string, fields []string) string {
	all := strings.ReplaceAll(strings.Join(fields, ", "), "?", "")
	for field := range strings.SplitSeq(all, ", ") {
		if Resembles(name, field) {
			return "; did you mean " + field + "?"
		}
	}
	return "; the members here are " + all
}

// Resembles reports whether a name is probably a misspelling of a known one.
func Resembles(name, known string) bool {
	return len(name) < 2*len(known) && smetrics.WagnerFischer(strings.ToLower(name), strings.ToLower(known), 1, 1, 1) <= 2
}

// Join makes one error of the first few problems, or returns nil.
func Join(problems []Problem) error {
	const most = 10
	var errs []error
	for _, p := range problems[:min(len(problems), most)] {
		errs = append(errs, p)
	}
	if len(problems) > most {
		errs = append(errs, fmt.Errorf("and %d more", len(problems)-most))
	}
	return errors.Join(errs...)
}
