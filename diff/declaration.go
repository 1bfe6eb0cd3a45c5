package diff

import (
	"maps"

	"github.com/ssx-mcp/ssx/internal/schema"
)

// A declaration is what all the schemas of one value say about its members. It
// tells a new property from one that only moved, such as into an allOf.
type declaration struct {
	properties      map[string]any  // the schema of each, by name
	mentioned       map[string]bool // the names in required and the like
	listsProperties bool            // whether any of the schemas has properties, even empty
	limitsUnlisted  bool            // whether some rule applies to members that are not listed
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
	d := declaration{properties: map[string]any{}, mentioned: map[string]bool{}}
	w.visit(*outermost, appliesInPlace, d.add)
	w.declarations[key] = d
	return d
}

// saysNothingOf reports whether no rule, apart from properties, applies to a member of this name.
func (d *declaration) saysNothingOf(name string) bool {
	return !d.limitsUnlisted && !d.mentioned[name]
}

// add takes in what one schema says.
func (d *declaration) add(v view) {
	if isObject(v.get("properties")) {
		d.listsProperties = true
		maps.Copy(d.properties, v.properties())
	}
	d.mention(v.get("required"))
	for _, key := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
		for name, needs := range asObject(v.get(key)) {
			d.mentioned[name] = true
			d.mention(needs)
		}
	}
	if limitsUnlisted(v) {
		d.limitsUnlisted = true
	}
}

func (d *declaration) mention(names any) {
	for _, item := range asList(names) {
		if name, ok := item.(string); ok {
			d.mentioned[name] = true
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
