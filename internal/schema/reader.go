package schema

import (
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// No string, array or object is this large.
const unbounded = math.MaxInt / 4

// A reader reads the keywords of one schema.
type reader struct {
	*compiler
	at      string
	members map[string]any
}

func (r reader) has(name string) bool {
	_, ok := r.members[name]
	return ok && r.doc.Role(name) != Annotation
}

// read returns a keyword's value, and fails the document if it is not a T.
func read[T any](r reader, name, expected string) (T, bool) {
	value, ok := r.members[name].(T)
	if !ok && r.has(name) {
		r.fail(pointer.Join(r.at, name), "is not "+expected)
	}
	return value, ok && r.has(name)
}

func (r reader) number(name string) (*big.Rat, bool) {
	if literal, ok := read[json.Number](r, name, "a number"); ok {
		return ratOf(literal), true
	}
	return nil, false
}

func (r reader) natural(name string) (int, bool) {
	value, ok := r.number(name)
	switch {
	case !ok:
		return 0, false
	case !value.IsInt() || value.Sign() < 0:
		r.fail(pointer.Join(r.at, name), "is not a whole number")
		return 0, false
	case value.Cmp(big.NewRat(unbounded, 1)) > 0:
		return unbounded, true
	}
	return int(value.Num().Int64()), true
}

func (r reader) sub(name string) *node {
	if !r.has(name) {
		return r.yes
	}
	return r.schema(pointer.Join(r.at, name), r.members[name])
}

func (r reader) list(name string) (subs []*node) {
	items, ok := read[[]any](r, name, "an array")
	if !ok {
		return nil
	}
	if len(items) == 0 {
		r.fail(pointer.Join(r.at, name), "is empty")
	}
	for i, item := range items {
		subs = append(subs, r.schema(pointer.Index(pointer.Join(r.at, name), i), item))
	}
	return subs
}

// each calls use for every member of an object-valued keyword.
func (r reader) each(name string, use func(key, at string, value any)) {
	if members, ok := read[map[string]any](r, name, "an object"); ok {
		for _, key := range sortedKeys(members) {
			use(key, pointer.Join(pointer.Join(r.at, name), key), members[key])
		}
	}
}

func (r reader) sizes(of kind, suffix string) (parts []*node) {
	for _, prefix := range []string{"min", "max"} {
		if count, ok := r.natural(prefix + suffix); ok {
			parts = append(parts, r.size(of, count, prefix == "max"))
		}
	}
	return parts
}

func (r reader) general() (parts []*node) {
	if r.has("type") {
		names, ok := r.members["type"].([]any)
		if !ok || len(names) == 0 {
			names = []any{r.members["type"]}
		}
		var allowed kind
		for _, name := range names {
			text, _ := name.(string)
			if allowed |= kindsByType[text]; kindsByType[text] == 0 {
				r.fail(r.at+"/type", "is not a JSON type")
			}
		}
		parts = append(parts, r.is(allowed))
	}
	if values, ok := read[[]any](r, "enum", "an array"); ok {
		parts = append(parts, r.enum(values...))
	}
	if r.has("const") {
		parts = append(parts, r.enum(r.members["const"]))
	}
	if name, ok := read[string](r, "format", "a string"); ok {
		applies := kindString | kindNumber // such as OpenAPI's int32
		if formatSamples[name] != "" {
			applies = kindString
		}
		parts = append(parts, r.intern(node{op: opFormat, kinds: applies, name: name}, ""))
	}
	return parts
}

func (r reader) numbers() (parts []*node) {
	add := func(op op, name string, upper, strict bool) {
		if number, ok := r.number(name); ok {
			if op == opMultiple && number.Sign() <= 0 {
				r.fail(r.at+"/multipleOf", "is not positive")
			}
			parts = append(parts, r.intern(node{op: op, kinds: kindNumber, number: number, upper: upper, strict: strict}, number.RatString()))
		}
	}
	for i, names := range [][2]string{{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}} {
		strict := false
		if r.doc.draft == draft4 {
			strict, _ = read[bool](r, names[1], "a boolean")
		} else {
			add(opBound, names[1], i == 1, true)
		}
		add(opBound, names[0], i == 1, strict)
	}
	add(opMultiple, "multipleOf", false, false)
	return parts
}

func (r reader) strings() []*node {
	parts := r.sizes(kindString, "Length")
	if source, ok := read[string](r, "pattern", "a string"); ok {
		parts = append(parts, r.pattern(r.at+"/pattern", source))
	}
	return parts
}

func (c *compiler) pattern(at, source string) *node {
	n, err := c.matching(source)
	if err != nil {
		return c.fail(at, "is not a regular expression")
	}
	return n
}

func (r reader) arrays() []*node {
	parts := r.sizes(kindArray, "Items")
	prefix, rest := "prefixItems", "items"
	if _, tuple := r.members["items"].([]any); tuple && r.doc.draft < draft2020 {
		prefix, rest = "items", "additionalItems"
	}
	leading := r.list(prefix)
	for i, item := range leading {
		parts = append(parts, r.items(opItem, i, item))
	}
	if r.has(rest) {
		parts = append(parts, r.items(opItems, len(leading), r.sub(rest)))
	}
	if unique, _ := read[bool](r, "uniqueItems", "a boolean"); unique {
		parts = append(parts, r.intern(node{op: opUnique, kinds: kindArray}, ""))
	}
	if r.has("contains") {
		// Only from 2020-12 on do the matching items count as evaluated.
		contains := node{op: opContains, kinds: kindArray, count: 1, kids: []*node{r.sub("contains")}, strict: r.doc.draft == draft2020}
		if count, ok := r.natural("minContains"); ok {
			contains.count = count
		}
		parts = append(parts, r.intern(contains, ""))
		if contains.count, contains.upper = r.natural("maxContains"); contains.upper {
			parts = append(parts, r.intern(contains, ""))
		}
	}
	return parts
}

func (r reader) objects() []*node {
	parts := r.sizes(kindObject, "Properties")
	if r.has("required") {
		parts = append(parts, r.allRequired(r.at+"/required", r.members["required"])...)
	}
	if r.has("properties") {
		parts = append(parts, r.intern(node{op: opListed, kinds: kindObject}, ""))
	}
	var names []string
	var patterns []*node
	r.each("properties", func(name, at string, value any) {
		names, parts = append(names, name), append(parts, r.member(name, r.schema(at, value)))
	})
	r.each("patternProperties", func(source, at string, value any) {
		pattern := r.pattern(at, source)
		patterns = append(patterns, pattern)
		parts = append(parts, r.intern(node{op: opMatching, kinds: kindObject, kids: []*node{r.schema(at, value), pattern}}, ""))
	})
	if r.has("additionalProperties") {
		parts = append(parts, r.others(r.sub("additionalProperties"), names, patterns))
	}
	if r.has("propertyNames") {
		parts = append(parts, r.intern(node{op: opNames, kinds: kindObject, kids: []*node{r.sub("propertyNames")}}, ""))
	}
	for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
		r.each(keyword, func(name, at string, value any) {
			var then *node
			if _, list := value.([]any); keyword == "dependentRequired" || keyword == "dependencies" && list {
				then = r.and(r.allRequired(at, value)...)
			} else {
				then = r.schema(at, value)
			}
			parts = append(parts, r.ifThenElse(r.and(r.is(kindObject), r.required(name)), then, r.yes))
		})
	}
	return parts
}

func (c *compiler) allRequired(at string, value any) (parts []*node) {
	names, ok := value.([]any)
	for _, name := range names {
		text, isText := name.(string)
		ok, parts = ok && isText, append(parts, c.required(text))
	}
	if !ok {
		c.fail(at, "is not an array of names")
	}
	slices.SortFunc(parts, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	return parts
}

func (r reader) applicators() []*node {
	parts := append(r.list("allOf"), r.reference("$ref"), r.reference("$dynamicRef"), r.reference("$recursiveRef"))
	if r.has("anyOf") {
		parts = append(parts, r.or(r.list("anyOf")...))
	}
	if r.has("oneOf") {
		parts = append(parts, r.one(r.list("oneOf")))
	}
	if r.has("not") {
		parts = append(parts, r.not(r.sub("not")))
	}
	if r.has("if") {
		parts = append(parts, r.ifThenElse(r.sub("if"), r.sub("then"), r.sub("else")))
	}
	return parts
}

func (r reader) reference(keyword string) *node {
	ref, ok := read[string](r, keyword, "a string")
	if !ok {
		return r.yes
	}
	targets := r.doc.candidates(r.at, keyword, ref)
	if len(targets) == 0 {
		r.doc.outside = pointer.Join(r.at, keyword)
		address, _ := r.doc.baseAt(r.at).Parse(strings.SplitN(ref, "#", 2)[0])
		return r.opaque("the reference "+ref+" leads outside the schema", address.String())
	}
	if len(targets) > 1 {
		return r.opaque("a dynamic reference has several possible targets", r.identity(r.at, r.members))
	}
	schema, ok := pointer.Get(r.doc.Root, targets[0])
	if !ok {
		return r.fail(pointer.Join(r.at, keyword), "refers to nothing")
	}
	return r.target(targets[0], schema)
}

func (g *graph) opaque(why, identity string) *node {
	g.hasOpaque = true
	return g.intern(node{op: opOpaque, kinds: kindAny, name: why}, "\xff"+identity)
}
