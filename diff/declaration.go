package diff

import (
	"slices"

	"github.com/ssx-mcp/ssx/internal/schema"
)

// A declaration is what all the schemas of one value say about its members. It
// tells a new property from one that only moved, such as into an allOf.
type declaration struct {
	mentioned       map[string]bool   // the names in required and the like
	sources         map[string][]view // the schemas that declare or mention each name
	listsProperties bool              // whether any of the schemas has properties, even empty
	limitsUnlisted  bool              // whether some rule applies to members that are not listed
}

// A place is where a schema stands in one version.
type place struct {
	doc *schema.Document
	at  string
}

// declarationOf returns the declaration of the value that a view describes.
func (w *walker) declarationOf(v view) declaration {
	outermost := v.outermost()
	key := place{doc: outermost.doc, at: outermost.at}
	if d, cached := w.declarations[key]; cached {
		return d
	}
	d := declaration{mentioned: map[string]bool{}, sources: map[string][]view{}}
	w.visit([]view{*outermost}, appliesInPlace, d.add)
	w.declarations[key] = d
	return d
}

// saysNothingOf reports whether no rule, apart from properties, applies to a member of this name.
func (d *declaration) saysNothingOf(name string) bool {
	return !d.limitsUnlisted && !d.mentioned[name]
}

// schemasOf returns the schemas that are declared for a member.
func (d *declaration) schemasOf(name string) []view {
	var schemas []view
	for _, v := range d.sources[name] {
		if property := v.below("properties", name); property.node != absent {
			schemas = append(schemas, property)
		}
	}
	return slices.CompactFunc(schemas, func(a, b view) bool { return a.at == b.at })
}

// isNewToCase reports whether a property, which other cases of a union had, is a new optional
// parameter where it stands. A case that may have taken the same calls must have had it as it is.
func (w *walker) isNewToCase(old, property view, name string) bool {
	earlier := w.declarationOf(old)
	if !earlier.listsProperties || earlier.limitsUnlisted {
		return false
	}
	forms := w.audit().ofOnce(*old.outermost())
	own := slices.DeleteFunc(slices.Clone(forms), func(f form) bool { return !slices.Contains(f.places, old.at) })
	if !slices.ContainsFunc(own, func(f form) bool { return f.members[name] == nil }) {
		return false
	}
	apart := w.audit().placesApartFrom(own, forms)
	for _, source := range earlier.sources[name] {
		if !apart[source.at] && !w.constrainAlike(source.below("properties", name), property) {
			return false
		}
	}
	return !w.audit().gaveUp
}

// placesApartFrom returns the places of the schemas that apply only to forms which overlap none of the given ones.
func (ff *formFinder) placesApartFrom(given, all []form) map[string]bool {
	apart := map[string]bool{}
	if len(given) == len(all) || !ff.spend(len(given)*len(all)) {
		return apart
	}
	for _, f := range all {
		overlaps := slices.ContainsFunc(given, f.overlaps)
		for _, at := range f.places {
			soFar, seen := apart[at]
			apart[at] = !overlaps && (soFar || !seen)
		}
	}
	return apart
}

// constrainAlike reports whether two schemas differ only in their own annotations.
func (w *walker) constrainAlike(old, now view) bool {
	if !isObject(old.node) || !isObject(now.node) {
		return false
	}
	for _, key := range changedKeys(old.keywords(), now.keywords()) {
		if roleOf(old, now, key) != schema.Annotation {
			return false
		}
	}
	return old.doc.ReadsAlike(now.doc) && same(w.targetsFrom(old), w.targetsFrom(now))
}

// add takes in what one schema says.
func (d *declaration) add(v view) {
	if isObject(v.get("properties")) {
		d.listsProperties = true
	}
	for name := range v.properties() {
		d.sources[name] = append(d.sources[name], v)
	}
	d.mention(v, v.get("required"))
	for _, key := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
		for name, needs := range asObject(v.get(key)) {
			d.mention(v, []any{name})
			d.mention(v, needs)
		}
	}
	if limitsUnlisted(v) {
		d.limitsUnlisted = true
	}
}

func (d *declaration) mention(v view, names any) {
	for _, item := range asList(names) {
		if name, ok := item.(string); ok {
			d.mentioned[name] = true
			d.sources[name] = append(d.sources[name], v)
		}
	}
}

// limitsUnlisted reports whether a schema has a rule for members that it does not
// list. A plain true or false, as under additionalProperties, does not count.
func limitsUnlisted(v view) bool {
	for _, key := range []string{"patternProperties", "additionalProperties", "unevaluatedProperties"} {
		if len(asObject(v.get(key))) > 0 {
			return true
		}
	}
	// Every name is a string, so a rule that says only that limits nothing.
	nameRule := asObject(v.get("propertyNames"))
	onlyStrings := len(nameRule) == 1 && nameRule["type"] == "string"
	if len(nameRule) > 0 && !onlyStrings {
		return true
	}
	return v.has("maxProperties") || v.has("enum") || v.has("const")
}
