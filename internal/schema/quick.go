package schema

import (
	"encoding/json"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// plainlyValid reports whether the schema is valid beyond doubt. It is a
// shortcut for the usual schema, which has common keywords and refers only to its own definitions.
// False says nothing: the full check then decides, and words the flaw.
func (d *Document) plainlyValid() bool {
	if d.draft != draft7 && d.draft != draft2020 {
		return false
	}
	check := quickCheck{root: d.Root}
	return check.schema(d.Root)
}

// A quickCheck accepts only what is valid in both draft-07 and 2020-12.
type quickCheck struct {
	root       any
	subschemas int
}

func (q *quickCheck) schema(schema any) bool {
	if !q.count() {
		return false
	}
	members, ok := schema.(map[string]any)
	if !ok {
		return hasType[bool](schema)
	}
	for name, value := range members {
		if !q.keyword(name, value) {
			return false
		}
	}
	return true
}

func (q *quickCheck) keyword(name string, value any) bool {
	switch name {
	case "default", "const":
		return true
	case "$schema", "$comment", "title", "description", "format":
		return hasType[string](value)
	case "uniqueItems", "deprecated", "readOnly", "writeOnly":
		return hasType[bool](value)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return hasType[json.Number](value)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return isDigits(value)
	case "examples":
		return hasType[[]any](value)
	case "pattern":
		return isRE2Pattern(value)
	case "type":
		return isTypeName(value) || isNonEmpty(value) && isSetOf(value, isTypeName)
	case "enum":
		return isNonEmpty(value) && isSetOf(value, hasOneSpelling)
	case "required":
		return isSetOf(value, hasType[string])
	case "$ref":
		return q.endsInPlace(map[string]any{name: value}, 0)
	case "items", "additionalProperties", "propertyNames", "not":
		return q.schema(value)
	case "allOf", "anyOf", "oneOf":
		return isNonEmpty(value) && q.schemaList(value)
	case "properties", "$defs", "definitions":
		return q.schemasByName(value)
	}
	return strings.HasPrefix(name, "x-")
}

// count takes one step, and reports whether that is within the limit.
func (q *quickCheck) count() bool {
	q.subschemas++
	return q.subschemas <= maxSubschemas
}

// maxInPlace is how deep references and combinators are followed. A loop goes deeper.
const maxInPlace = 32

// endsInPlace follows all that applies to the same value as the schema does.
// It reports whether that comes to an end, and every reference names a definition.
func (q *quickCheck) endsInPlace(schema any, depth int) bool {
	if depth > maxInPlace || !q.count() {
		return false
	}
	members, _ := schema.(map[string]any)
	var next []any
	if ref, refers := members["$ref"]; refers {
		target := q.definition(ref)
		if target == nil {
			return false
		}
		next = append(next, target)
	}
	if negated, negates := members["not"]; negates {
		next = append(next, negated)
	}
	for _, combinator := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := members[combinator].([]any)
		next = append(next, branches...)
	}
	for _, subschema := range next {
		if !q.endsInPlace(subschema, depth+1) {
			return false
		}
	}
	return true
}

var definitionRef = lazy.Regexp(`^#/(\$defs|definitions)/([\w.-]+)$`)

// definition returns the root's definition that a reference names, or nil.
// The definition itself is checked where it stands.
func (q *quickCheck) definition(ref any) any {
	text, _ := ref.(string)
	match := definitionRef().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	root, _ := q.root.(map[string]any)
	section, _ := root[match[1]].(map[string]any)
	return section[match[2]]
}

func (q *quickCheck) schemaList(value any) bool {
	schemas, ok := value.([]any)
	for _, schema := range schemas {
		if !q.schema(schema) {
			return false
		}
	}
	return ok
}

func (q *quickCheck) schemasByName(value any) bool {
	schemas, ok := value.(map[string]any)
	for _, schema := range schemas {
		if !q.schema(schema) {
			return false
		}
	}
	return ok
}

func hasType[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isNonEmpty(value any) bool {
	items, _ := value.([]any)
	return len(items) > 0
}

// isSetOf reports whether a value is an array of distinct items that all pass
// a test. The test must refuse arrays and objects, which cannot be map keys.
func isSetOf(value any, test func(any) bool) bool {
	items, ok := value.([]any)
	seen := map[any]bool{}
	for _, item := range items {
		if !test(item) || seen[item] {
			return false
		}
		seen[item] = true
	}
	return ok
}

func isTypeName(value any) bool {
	name, _ := value.(string)
	return kindsByType[name] != 0
}

// isDigits reports whether a value is a number with no sign, fraction or exponent.
func isDigits(value any) bool {
	number, _ := value.(json.Number)
	_, err := strconv.ParseUint(string(number), 10, 64)
	return err == nil
}

// hasOneSpelling picks the values that == compares as JSON does. It would take
// 1 and 1.0 for different values.
func hasOneSpelling(value any) bool {
	return value == nil || hasType[string](value) || hasType[bool](value) || isDigits(value)
}

// validPatterns has those that have passed, since the tools of a server tend to share a few.
var validPatterns sync.Map

func isRE2Pattern(value any) bool {
	source, ok := value.(string)
	if !ok {
		return false
	}
	if _, known := validPatterns.Load(source); known {
		return true
	}
	if _, err := syntax.Parse(toRE2(source), syntax.Perl); err != nil {
		return false
	}
	validPatterns.Store(source, true)
	return true
}
