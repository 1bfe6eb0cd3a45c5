package document

import (
	"encoding/json"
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
var Scalar = Is("text, a number or a boolean; null and ~ need quotes to be text", func(v any) bool {
	_, ok := scalarOf(v)
	return ok
})

// NoMost stands for no upper bound.
const NoMost = math.MaxInt

// describeBounds puts a range into words.
func describeBounds(least, most int) string {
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
		text, isText := textOf(v)
		_, isNumber := v.(json.Number)
		length := utf8.RuneCountInString(text)
		switch {
		case isNumber:
			report(at, "must be text; put it in quotes")
		case !isText:
			report(at, "must be text")
		case length < least || length > most:
			report(at, fmt.Sprintf("must have %s characters, and has %d", describeBounds(least, most), length))
		}
	}
}

// Matching is a string that matches an expression.
func Matching(expression string) Shape {
	re := lazy.Regexp(expression)
	return Is("text that matches "+expression, func(v any) bool {
		text, ok := textOf(v)
		return ok && re().MatchString(text)
	})
}

// Word is one of some words.
func Word(words ...string) Shape {
	return Is("one of "+strings.Join(words, ", "), func(v any) bool {
		text, ok := textOf(v)
		return ok && slices.Contains(words, text)
	})
}

// Integer is a whole number within bounds.
func Integer(least, most int) Shape {
	return Is("a whole number, "+describeBounds(least, most), func(v any) bool {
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
			return
		}
		if len(items) < least || len(items) > most {
			report(at, fmt.Sprintf("must have %s items, and has %d", describeBounds(least, most), len(items)))
		}
		for i, v := range items {
			item(v, pointer.Index(at, i), report)
		}
	}
}

// Set is a list in which no item repeats.
func Set(least, most int, item Shape) Shape {
	noRepeats := func(v any, at string, report func(string, string)) {
		items, _ := v.([]any)
		// Every pair is compared, so a list that is too long anyway is cut short.
		items = items[:min(len(items), most)]
		for i, later := range items {
			isSame := func(earlier any) bool { return canon.Equal(earlier, later) }
			if slices.ContainsFunc(items[:i], isSame) {
				report(pointer.Index(at, i), "repeats an earlier item")
			}
		}
	}
	return All(List(least, most, item), noRepeats)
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
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if shape := fields.shapeOf(name); shape != nil {
				shape(members[name], pointer.Join(at, name), report)
			} else {
				report(pointer.Join(at, name), "is not known; "+fields.hintFor(name))
			}
		}
		for _, name := range fields.missingFrom(members) {
			report(pointer.Join(at, name), "is missing")
		}
	}
}

// shapeOf returns the shape of a member, or nil if it is not known.
func (f Fields) shapeOf(member string) Shape {
	if shape := f[member]; shape != nil && isRequired(member) {
		return shape
	}
	if shape := f[member+"?"]; shape != nil {
		return shape
	}
	return f["*"]
}

// missingFrom returns the required fields that an object lacks, sorted.
func (f Fields) missingFrom(members map[string]any) []string {
	var missing []string
	for field := range f {
		if _, present := members[field]; !present && isRequired(field) {
			missing = append(missing, field)
		}
	}
	slices.Sort(missing)
	return missing
}

func isRequired(field string) bool {
	return field != "*" && !strings.HasSuffix(field, "?")
}

// hintFor suggests what to write instead of an unknown member.
func (f Fields) hintFor(unknown string) string {
	var names []string
	for _, field := range slices.Sorted(maps.Keys(f)) {
		name := strings.TrimSuffix(field, "?")
		if Resembles(unknown, name) {
			return "did you mean " + name + "?"
		}
		names = append(names, name)
	}
	return "the members here are " + strings.Join(names, ", ")
}

// Resembles reports whether a name is probably a misspelling of a known one.
func Resembles(name, known string) bool {
	if len(name) >= 2*len(known) {
		return false // This also keeps a huge name from taking long.
	}
	edits := smetrics.WagnerFischer(strings.ToLower(name), strings.ToLower(known), 1, 1, 1)
	return edits <= 2
}
