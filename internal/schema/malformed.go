package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// annotationShapes has the annotations whose values the meta-schemas restrict.
var annotationShapes = map[string]func(any) bool{
	"title":            hasType[string],
	"description":      hasType[string],
	"$comment":         hasType[string],
	"contentEncoding":  hasType[string],
	"contentMediaType": hasType[string],
	"deprecated":       hasType[bool],
	"readOnly":         hasType[bool],
	"writeOnly":        hasType[bool],
	"examples":         hasType[[]any],
}

// mendMistakes rewrites the mistakes that have only one reading.
func (r repair) mendMistakes() {
	for _, name := range sortedKeys(r.members) {
		value := r.members[name]
		fits, restricted := annotationShapes[name]
		if restricted && !fits(value) {
			delete(r.members, name)
		} else if r.doc.Role(name) != Annotation {
			r.mendKeyword(name, value)
		}
	}
	r.mendBound("minimum", "exclusiveMinimum")
	r.mendBound("maximum", "exclusiveMaximum")
	r.mendTuple()
}

func (r repair) mendKeyword(name string, value any) {
	items, isArray := value.([]any)
	role := r.doc.Role(name)
	switch {
	case value == nil && name != "const":
		r.noteMistake(name, "is null")
		delete(r.members, name)
	case name == "required" && value == false, name == "required" && isArray && len(items) == 0:
		delete(r.members, name)
	case name == "required" && value == true:
		r.noteMistake(name, "is not an array of names")
		delete(r.members, name)
	case isArray && len(items) == 0 && (role == Members || role == Definitions): // PHP writes {} so.
		r.noteMistake(name, "is not an object")
		r.members[name] = map[string]any{}
	case isArray && (name == "required" || name == "type" || name == "enum"):
		r.members[name] = withoutRepeats(items)
	}
}

// mendBound rewrites an exclusive bound as draft-04 and OpenAPI 3.0 spell it.
func (r repair) mendBound(name, exclusiveName string) {
	exclusive, isBool := r.members[exclusiveName].(bool)
	if !isBool || r.doc.draft == draft4 {
		return
	}
	r.noteMistake(exclusiveName, "is not a number")
	delete(r.members, exclusiveName)
	if exclusive && hasType[json.Number](r.members[name]) {
		r.members[exclusiveName] = r.members[name]
	}
}

// mendTuple rewrites a tuple as it was spelled before 2020-12. Pydantic 1 writes those and names no draft.
func (r repair) mendTuple() {
	items, isTuple := r.members["items"].([]any)
	if !isTuple || r.doc.draft < draft2020 || r.members["prefixItems"] != nil {
		return
	}
	delete(r.members, "items")
	if len(items) > 0 {
		r.members["prefixItems"] = items
	}
	if rest := r.members["additionalItems"]; isSchema(rest) {
		r.members["items"] = rest
	}
	delete(r.members, "additionalItems")
}

func (r repair) noteMistake(name, problem string) {
	r.note(pointer.Join(r.at, name), problem, name+digest(r.members[name]))
}

func withoutRepeats(items []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item any) bool {
		text, _ := canon.Scroll(canon.Normalize(item)) // Whatever was parsed can be encoded.
		repeated := seen[string(text)]
		seen[string(text)] = true
		return repeated
	})
}

// problemWith says what is wrong with a keyword's value, or returns "".
func (r repair) problemWith(name string) string {
	value, present := r.members[name]
	role := r.doc.Role(name)
	switch {
	case !present || role == Annotation:
		return ""
	case role == Constraint:
		return r.problemWithConstraint(name, value)
	case role == Subschema:
		isTuple := name == "items" && isNonEmpty(value) && r.doc.draft < draft2020
		return unless(isSchema(value) || isTuple, "is not a schema")
	case role == Branches:
		return unless(isNonEmpty(value), "is not a list of schemas")
	}
	members, isObject := value.(map[string]any)
	for key, member := range members {
		if name == "patternProperties" && !isPattern(key) {
			return "has a key that is not a regular expression"
		}
		if hasType[[]any](member) && !isNames(member) {
			return "has a list that is not of names"
		}
	}
	return unless(isObject, "is not an object")
}

func (r repair) problemWithConstraint(name string, value any) string {
	number, isNumber := value.(json.Number)
	switch name {
	case "type":
		return unless(isTypeName(value) || isNonEmpty(value) && isSetOf(value, isTypeName), "is not a JSON type")
	case "enum":
		return unless(isNonEmpty(value) || hasType[[]any](value) && r.doc.draft >= draft2019, "is not a list of values")
	case "required":
		return unless(isNames(value), "is not an array of names")
	case "dependentRequired":
		return unless(isNamesByName(value), "is not an object of names")
	case "format":
		return unless(hasType[string](value), "is not a string")
	case "pattern":
		return unless(isPattern(value), "is not a regular expression")
	case "uniqueItems":
		return unless(hasType[bool](value), "is not a boolean")
	case "multipleOf":
		return unless(isNumber && ratOf(number).Sign() > 0, "is not a positive number")
	case "minimum", "maximum":
		return unless(isNumber, "is not a number")
	case "exclusiveMinimum", "exclusiveMaximum":
		if r.doc.draft == draft4 {
			return unless(hasType[bool](value), "is not a boolean")
		}
		return unless(isNumber, "is not a number")
	case "$ref":
		return unless(r.resolves(value), "refers to nothing")
	}
	if strings.HasPrefix(name, "min") || strings.HasPrefix(name, "max") {
		return unless(isNumber && ratOf(number).IsInt() && ratOf(number).Sign() >= 0, "is not a whole number")
	}
	return ""
}

func unless(fine bool, problem string) string {
	if fine {
		return ""
	}
	return problem
}

// resolves reports whether a reference names a part of the document, or an address outside it.
func (r repair) resolves(value any) bool {
	ref, isText := value.(string)
	if !isText {
		return false
	}
	target, inside := r.doc.locate(r.at, ref)
	schema, _ := pointer.Get(r.doc.Root, target)
	return !inside || schema != nil
}

func isSchema(value any) bool {
	return hasType[map[string]any](value) || hasType[bool](value)
}

func isNames(value any) bool {
	return isSetOf(value, hasType[string])
}

func isNamesByName(value any) bool {
	lists, ok := value.(map[string]any)
	for _, list := range lists {
		if !isNames(list) {
			return false
		}
	}
	return ok
}

func isPattern(value any) bool {
	source, ok := value.(string)
	if !ok || isRE2Pattern(source) {
		return ok
	}
	_, err := compileRegex(source)
	return err == nil
}
