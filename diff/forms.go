package diff

import (
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

// Each independent union or conditional multiplies the forms of a value, so they are bounded.
const (
	maxForms    = 4_096
	maxFormWork = 2_000_000 // A unit is about one entry of a map.
)

// itemsKey stands for the items of an array among a form's members. No name is invalid UTF-8.
const itemsKey = "\xff"

// A form is one way for an object or an array to satisfy its schemas: it takes
// one case of each union, and one side of each conditional.
type form struct {
	places  []string          // the pointers to the schemas that apply
	members map[string][]view // the schemas of each declared member
	tags    map[tag][]any     // the values that each tag may have
}

// A tag is something that may tell one form from another.
type tag struct {
	keyword string // properties, type, if or dependentSchemas
	name    string // of the member, or for if the condition
}

// overlaps reports whether no tag rules out a value that has both forms.
func (f form) overlaps(other form) bool {
	for t, values := range f.tags {
		if others, inBoth := other.tags[t]; inBoth && len(common(values, others)) == 0 {
			return false
		}
	}
	return true
}

// common returns the values that two tags share. They are all scalars.
func common(a, b []any) []any {
	var shared []any
	for _, value := range a {
		if slices.Contains(b, value) {
			shared = append(shared, value)
		}
	}
	return shared
}

// and returns the form of a value that has both forms.
func (f form) and(other form) form {
	both := form{places: slices.Concat(f.places, other.places), members: map[string][]view{}, tags: map[tag][]any{}}
	maps.Copy(both.members, f.members)
	for name, schemas := range other.members {
		both.members[name] = slices.Concat(f.members[name], schemas)
	}
	maps.Copy(both.tags, f.tags)
	for t, values := range other.tags {
		if earlier, inBoth := f.tags[t]; inBoth {
			values = common(earlier, values)
		}
		both.tags[t] = values
	}
	return both
}

// size is about the work of one pass over the form.
func (f form) size() int {
	return 1 + len(f.places) + len(f.members) + len(f.tags)
}

// A formFinder lists the forms of values. Once it has given up, its results mean nothing.
type formFinder struct {
	known map[place][]form // the forms of each schema that ofOnce has read

	// These hold the results of number.
	numbers       map[place]int
	numbersByText map[string]int

	work   int
	gaveUp bool
}

func newFormFinder() formFinder {
	return formFinder{known: map[place][]form{}, numbers: map[place]int{}, numbersByText: map[string]int{}}
}

// spend counts work, and reports whether to go on.
func (ff *formFinder) spend(work int) bool {
	ff.work += work
	if ff.work > maxFormWork {
		ff.gaveUp = true
	}
	return !ff.gaveUp
}

// ofAll returns the forms of a value that must satisfy all the schemas.
func (ff *formFinder) ofAll(schemas []view) []form {
	forms := []form{{}}
	for _, v := range schemas {
		forms = ff.combine(forms, ff.of(v))
	}
	return forms
}

// of returns the forms that one schema allows. It has none if it allows only scalars.
func (ff *formFinder) of(v view) []form {
	own, possible := ownForm(v)
	if !possible || !ff.spend(own.size()) {
		return nil
	}
	forms := []form{own}
	if target, ok := v.target(); ok {
		forms = ff.combine(forms, ff.ofOnce(target))
	}
	for _, branch := range v.branches("allOf") {
		forms = ff.combine(forms, ff.of(branch))
	}
	for _, alternatives := range ff.choicesOf(v) {
		// A choice that declares nothing, such as between two lists of required names, need not multiply the forms.
		if len(alternatives) == 0 || slices.ContainsFunc(alternatives, declaresMembers) {
			forms = ff.combine(forms, alternatives)
		}
	}
	return forms
}

func declaresMembers(f form) bool {
	return len(f.members) > 0
}

// ofOnce is of for a schema that is asked about again and again, such as the target of a reference.
func (ff *formFinder) ofOnce(v view) []form {
	key := place{doc: v.doc, at: v.at}
	if _, begun := ff.known[key]; !begun {
		ff.known[key] = []form{{}} // A reference back to the schema adds nothing.
		ff.known[key] = ff.of(v)
	}
	return ff.known[key]
}

// choicesOf returns the alternatives of each union and conditional of a schema.
func (ff *formFinder) choicesOf(v view) [][]form {
	var choices [][]form
	for _, key := range []string{"anyOf", "oneOf"} {
		var cases []form
		for _, branch := range v.branches(key) {
			cases = append(cases, ff.of(branch)...)
		}
		if len(asList(v.get(key))) > 0 {
			choices = append(choices, cases)
		}
	}
	if v.has("if") {
		test := tag{keyword: "if", name: fingerprint(v.get("if"))}
		tested, _ := ownForm(v.beside("if").resolved())
		then := ff.combine([]form{{tags: tested.tags}}, ff.of(v.beside("then")))
		choices = append(choices, ff.sides(test, then, ff.of(v.beside("else"))))
	}
	for _, key := range []string{"dependentSchemas", "dependencies"} {
		for _, name := range sortedKeys(asObject(v.get(key))) {
			test := tag{keyword: "dependentSchemas", name: name}
			choices = append(choices, ff.sides(test, ff.of(v.beside(key, name)), []form{{}}))
		}
	}
	return choices
}

// sides returns the forms of a conditional, each tagged with the result of its test.
func (ff *formFinder) sides(test tag, then, otherwise []form) []form {
	passed := form{tags: map[tag][]any{test: {true}}}
	failed := form{tags: map[tag][]any{test: {false}}}
	return slices.Concat(ff.combine([]form{passed}, then), ff.combine([]form{failed}, otherwise))
}

// combine returns the forms of a value that has one form of each list.
func (ff *formFinder) combine(as, bs []form) []form {
	var forms []form
	for _, a := range as {
		for _, b := range bs {
			if len(forms) > maxForms {
				ff.gaveUp = true
			}
			if !ff.spend(a.size() + b.size()) {
				return nil
			}
			if a.overlaps(b) {
				forms = append(forms, a.and(b))
			}
		}
	}
	return forms
}

// ownForm returns what a schema says apart from its references and combinators.
// It fails for one that allows no object and no array.
func ownForm(v view) (f form, possible bool) {
	f = form{places: []string{v.at}, members: map[string][]view{}, tags: map[tag][]any{}}
	for name := range v.properties() {
		property := v.below("properties", name)
		f.members[name] = []view{property}
		if values := tagValues(property); values != nil {
			f.tags[tag{keyword: "properties", name: name}] = values
		}
	}
	if isObject(v.get("items")) {
		f.members[itemsKey] = []view{v.below("items")}
	}
	if v.node == false || tagValues(v) != nil {
		return f, false
	}
	if !v.has("type") {
		return f, true
	}
	types := common([]any{"object", "array"}, typeList(v.get("type")))
	f.tags[tag{keyword: "type"}] = types
	return f, len(types) > 0
}

// A longer enum is no tag, which keeps the comparison of two tags cheap.
const maxTagValues = 16

// tagValues returns the few scalars that a schema's enum or const allows, or nil.
func tagValues(v view) []any {
	if !v.has("enum") && !v.has("const") {
		v = v.resolved()
	}
	values := asList(v.get("enum"))
	if v.has("const") {
		values = []any{v.get("const")}
	}
	if len(values) == 0 || len(values) > maxTagValues {
		return nil
	}
	if slices.ContainsFunc(values, isObject) || slices.ContainsFunc(values, isList) {
		return nil
	}
	return asList(canon.Normalize(values))
}
