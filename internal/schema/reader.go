package schema

import (
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A reader turns the keywords of one subschema into a formula. Most of its
// methods return parts, all of which a value must satisfy.
type reader struct {
	*compiler
	at      string
	members map[string]any
}

func (r reader) formula() *node {
	if r.doc.refHidesSiblings(r.members) {
		return r.reference("$ref")
	}
	parts := slices.Concat(
		r.generalKeywords(),
		r.numberKeywords(),
		r.stringKeywords(),
		r.arrayKeywords(),
		r.objectKeywords(),
		r.combinators(),
		r.flawedKeywords(),
	)
	rest := r.and(parts...)

	// These two come last, since they depend on all the others.
	formula := rest
	if r.has("unevaluatedItems") {
		formula = r.and(formula, r.unevaluated(kindArray, rest, r.subschema("unevaluatedItems")))
	}
	if r.has("unevaluatedProperties") {
		formula = r.and(formula, r.unevaluated(kindObject, rest, r.subschema("unevaluatedProperties")))
	}
	return formula
}

func (r reader) generalKeywords() (parts []*node) {
	if r.has("type") {
		parts = append(parts, r.is(r.allowedKinds()))
	}
	if values, ok := r.array("enum"); ok {
		parts = append(parts, r.enum(values...))
	}
	if r.has("const") {
		parts = append(parts, r.enum(r.members["const"]))
	}
	if name, ok := r.text("format"); ok {
		parts = append(parts, r.format(name))
	}
	return parts
}

// allowedKinds reads type, which is one name or a list of at least one.
func (r reader) allowedKinds() kind {
	names, _ := r.members["type"].([]any)
	if len(names) == 0 {
		names = []any{r.members["type"]}
	}
	var allowed kind
	for _, name := range names {
		text, _ := name.(string)
		named, known := kindsByType[text]
		if !known {
			r.fail(r.placeOf("type"), "is not a JSON type")
		}
		allowed |= named
	}
	return allowed
}

func (r reader) numberKeywords() []*node {
	parts := slices.Concat(r.bounds("minimum", "exclusiveMinimum"), r.bounds("maximum", "exclusiveMaximum"))
	if number, ok := r.number("multipleOf"); ok {
		if number.Sign() <= 0 {
			r.fail(r.placeOf("multipleOf"), "is not positive")
		}
		parts = append(parts, r.multipleOf(number))
	}
	return parts
}

// bounds reads the two keywords for one end of a range. In draft-04 the
// exclusive one is a boolean that modifies the other.
func (r reader) bounds(name, exclusiveName string) (parts []*node) {
	upper := name == "maximum"
	exclusive := false
	if r.doc.draft == draft4 {
		exclusive = r.isTrue(exclusiveName)
	} else if number, ok := r.number(exclusiveName); ok {
		parts = append(parts, r.bound(number, upper, true))
	}
	if number, ok := r.number(name); ok {
		parts = append(parts, r.bound(number, upper, exclusive))
	}
	return parts
}

func (r reader) sizes(of kind, minName, maxName string) (parts []*node) {
	if count, ok := r.wholeNumber(minName); ok {
		parts = append(parts, r.minSize(of, count))
	}
	if count, ok := r.wholeNumber(maxName); ok {
		parts = append(parts, r.maxSize(of, count))
	}
	return parts
}

func (r reader) stringKeywords() []*node {
	parts := r.sizes(kindString, "minLength", "maxLength")
	if source, ok := r.text("pattern"); ok {
		parts = append(parts, r.patternAt(r.placeOf("pattern"), source))
	}
	return parts
}

func (r reader) patternAt(at, source string) *node {
	formula, err := r.pattern(source)
	if err != nil {
		r.fail(at, "is not a regular expression")
		return r.anything
	}
	return formula
}

func (r reader) arrayKeywords() []*node {
	parts := r.sizes(kindArray, "minItems", "maxItems")

	// Before 2020-12, a list under items stood where prefixItems does.
	prefixName, restName := "prefixItems", "items"
	if r.doc.draft < draft2020 && hasType[[]any](r.members["items"]) {
		prefixName, restName = "items", "additionalItems"
	}
	prefix := r.subschemaList(prefixName)
	for i, schema := range prefix {
		parts = append(parts, r.itemAt(i, schema))
	}
	if r.has(restName) {
		parts = append(parts, r.itemsFrom(len(prefix), r.subschema(restName)))
	}

	if r.isTrue("uniqueItems") {
		parts = append(parts, r.intern(node{op: opUnique, appliesTo: kindArray}))
	}
	if r.has("contains") {
		parts = append(parts, r.contains()...)
	}
	return parts
}

func (r reader) contains() []*node {
	atLeast := node{
		op:             opContains,
		appliesTo:      kindArray,
		children:       []*node{r.subschema("contains")},
		count:          1,
		marksEvaluated: r.doc.draft == draft2020,
	}
	if count, ok := r.wholeNumber("minContains"); ok {
		atLeast.count = count
	}
	parts := []*node{r.intern(atLeast)}
	if count, ok := r.wholeNumber("maxContains"); ok {
		atMost := atLeast
		atMost.count = count
		atMost.upper = true
		parts = append(parts, r.intern(atMost))
	}
	return parts
}

func (r reader) objectKeywords() []*node {
	parts := r.sizes(kindObject, "minProperties", "maxProperties")
	if r.has("required") {
		parts = append(parts, r.allRequired(r.placeOf("required"), r.members["required"])...)
	}
	parts = append(parts, r.memberSchemas()...)
	if r.has("propertyNames") {
		parts = append(parts, r.propertyNames(r.subschema("propertyNames")))
	}
	for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
		for name, entry := range r.entries(keyword) {
			parts = append(parts, r.dependency(keyword, name, entry))
		}
	}
	return parts
}

// allRequired reads a list of names. It sorts them, so that their order makes no difference.
func (r reader) allRequired(at string, value any) (parts []*node) {
	names, isArray := value.([]any)
	if !isArray {
		r.fail(at, "is not an array of names")
	}
	for _, name := range names {
		text, isText := name.(string)
		if !isText {
			r.fail(at, "is not an array of names")
		}
		parts = append(parts, r.required(text))
	}
	slices.SortFunc(parts, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	return parts
}

// memberSchemas reads the three keywords that share out the members of an object.
func (r reader) memberSchemas() (parts []*node) {
	if r.has("properties") {
		parts = append(parts, r.intern(node{op: opListed, appliesTo: kindObject}))
	}
	var names []string
	for name, entry := range r.entries("properties") {
		names = append(names, name)
		parts = append(parts, r.member(name, r.schema(entry.at, entry.schema)))
	}
	var patterns []*node
	for source, entry := range r.entries("patternProperties") {
		pattern := r.patternAt(entry.at, source)
		patterns = append(patterns, pattern)
		parts = append(parts, r.matchingMembers(r.schema(entry.at, entry.schema), pattern))
	}
	if r.has("additionalProperties") {
		parts = append(parts, r.otherMembers(r.subschema("additionalProperties"), names, patterns))
	}
	return parts
}

// dependency reads what must hold once an object has the member name.
func (r reader) dependency(keyword, name string, entry place) *node {
	listsNames := keyword == "dependentRequired"
	if keyword == "dependencies" { // The older keyword takes either form.
		listsNames = hasType[[]any](entry.schema)
	}
	var then *node
	if listsNames {
		then = r.and(r.allRequired(entry.at, entry.schema)...)
	} else {
		then = r.schema(entry.at, entry.schema)
	}
	hasMember := r.and(r.is(kindObject), r.required(name))
	return r.ifThenElse(hasMember, then, r.anything)
}

// combinators reads the keywords that apply other schemas to the same value.
func (r reader) combinators() []*node {
	parts := r.subschemaList("allOf")
	parts = append(parts, r.reference("$ref"), r.reference("$dynamicRef"), r.reference("$recursiveRef"))
	if r.has("anyOf") {
		parts = append(parts, r.or(r.subschemaList("anyOf")...))
	}
	if r.has("oneOf") {
		parts = append(parts, r.oneOf(r.subschemaList("oneOf")))
	}
	if r.has("not") {
		parts = append(parts, r.not(r.subschema("not")))
	}
	if r.has("if") {
		parts = append(parts, r.ifThenElse(r.subschema("if"), r.subschema("then"), r.subschema("else")))
	}
	return parts
}

// reference returns the formula of a reference's target, or an opaque one if that cannot be told.
func (r reader) reference(keyword string) *node {
	ref, ok := r.text(keyword)
	if !ok {
		return r.anything
	}
	targets := r.doc.possibleTargets(r.at, keyword, ref)
	if len(targets) == 0 {
		r.doc.outsideRef = r.placeOf(keyword)
		address, _, _ := strings.Cut(ref, "#")
		uri, _ := r.doc.baseAt(r.at).Parse(address) // An address that does not parse counts as inside.
		return r.opaque("the reference "+ref+" leads outside the schema", uri.String())
	}
	if len(targets) > 1 {
		return r.opaque("a dynamic reference has several possible targets", r.identity(r.at, r.members))
	}
	schema, ok := pointer.Get(r.doc.Root, targets[0])
	if !ok {
		r.fail(r.placeOf(keyword), "refers to nothing")
		return r.anything
	}
	return r.target(targets[0], schema)
}
