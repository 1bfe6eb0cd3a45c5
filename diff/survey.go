package diff

import (
	"slices"

	"github.com/ssx-mcp/ssx/internal/schema"
)

// Keywords whose schemas apply to the very value that they stand on.
var inPlace = []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}

// visit calls see for a schema and, once each, for those that it leads to
// through references and through the keywords that follow admits.
func (w *walker) visit(start view, follow func(key string) bool, see func(view)) {
	seen := map[string]bool{}
	for todo := []view{start}; len(todo) > 0 && w.work <= maxWalk; todo = todo[1:] {
		v := todo[0]
		w.work++
		see(v)
		if target, ok := v.target(); ok && !seen[target.at] {
			seen[target.at], todo = true, append(todo, target)
		}
		for _, key := range allKeys(v.keywords(), nil) {
			if v.doc.Role(key) == schema.Definitions || !follow(key) {
				continue
			}
			for step, sub := range v.doc.Subschemas(key, v.get(key)) {
				todo = append(todo, view{doc: v.doc, at: v.home(key) + step, node: sub})
			}
		}
	}
}

// A declaration is what all the schemas of one value say about its members.
type declaration struct {
	properties map[string]any  // with their schemas
	mentioned  map[string]bool // in required and the like
	listed     bool
	governed   bool // a schema applies to names that are not listed
}

func (w *walker) declaration(v view) declaration {
	owner := v.outermost()
	key := place{owner.doc, owner.at}
	if d, known := w.declarations[key]; known {
		return d
	}
	d := declaration{properties: map[string]any{}, mentioned: map[string]bool{}}
	mention := func(list any) {
		names, _ := list.([]any)
		for _, name := range names {
			if name, ok := name.(string); ok {
				d.mentioned[name] = true
			}
		}
	}
	w.visit(*owner, func(key string) bool { return slices.Contains(inPlace, key) }, func(v view) {
		properties, listed := v.get("properties").(map[string]any)
		for name, property := range properties {
			d.properties[name] = property
		}
		mention(v.get("required"))
		for _, key := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
			dependencies, _ := v.get(key).(map[string]any)
			for name, needs := range dependencies {
				d.mentioned[name] = true
				mention(needs)
			}
		}
		d.listed = d.listed || listed
		for _, key := range []string{"patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames"} {
			rule, _ := v.get(key).(map[string]any)
			d.governed = d.governed || len(rule) > 0 && !onlyStrings(key, rule)
		}
		d.governed = d.governed || v.get("maxProperties") != absent || v.get("enum") != absent || v.get("const") != absent
	})
	w.declarations[key] = d
	return d
}

func onlyStrings(key string, rule map[string]any) bool {
	return key == "propertyNames" && len(rule) == 1 && rule["type"] == "string"
}

// texts returns all that is read rather than validated in and below a schema,
// each as an object of one member.
func (w *walker) texts(v view) []any {
	texts := []any{}
	w.visit(v, func(string) bool { return true }, func(v view) {
		for _, key := range allKeys(v.keywords(), nil) {
			if role := v.doc.Role(key); role == schema.Annotation || role == schema.Definitions && v.at != "" {
				texts = append(texts, map[string]any{key: v.get(key)})
			}
		}
	})
	return texts
}

// parameters returns the names that a schema declares, nested ones too.
func (w *walker) parameters(v view) map[string]any {
	names := map[string]any{}
	w.visit(v, func(key string) bool { return key != "not" && key != "if" }, func(v view) {
		properties, _ := v.get("properties").(map[string]any)
		for name := range properties {
			if names[name] == nil {
				names[name] = v.below("properties", name)
			}
		}
	})
	return names
}
