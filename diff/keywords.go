package diff

import (
	"slices"
	"strconv"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// keywordFamilies lists keywords that work together. When one takes over from
// another, as exclusiveMinimum from minimum, that is one edit.
var keywordFamilies = [][]string{
	{"minimum", "exclusiveMinimum"},
	{"maximum", "exclusiveMaximum"},
	{"enum", "const"},
	{"contains", "minContains", "maxContains"},
	{"if", "then", "else"},
	{"prefixItems", "items", "additionalItems"},
	{"dependencies", "dependentRequired", "dependentSchemas"},
}

// appliesInPlace reports whether a keyword's schemas describe the same value as
// the schema that has the keyword, and not a member or an item of it.
func appliesInPlace(key string) bool {
	switch key {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies":
		return true
	}
	return false
}

// isCondition reports whether a keyword's schema tests a value instead of declaring it.
func isCondition(key string) bool {
	return key == "not" || key == "if" || key == "contains" || key == "propertyNames"
}

// compareKeywords compares the keywords that belong together first, then the rest one by one.
func (w *walker) compareKeywords(old, now view, s subject) {
	pending := changedKeys(old.keywords(), now.keywords())

	propertiesChanged := slices.Contains(pending, "properties") || slices.Contains(pending, "required")
	requiredIsReadable := !slices.Contains(pending, "required") || wellFormed(old, now, "required", isListOrNull)
	if propertiesChanged && requiredIsReadable && wellFormed(old, now, "properties", isObject) {
		w.compareProperties(old, now, s)
		pending = dropKeys(pending, "properties", "required")
	}

	oldUnion := unionKey(old)
	newUnion := unionKey(now)
	if oldUnion != "" && newUnion != "" && oldUnion != newUnion {
		w.compareBranches(old, now, s, oldUnion, newUnion)
		pending = dropKeys(pending, oldUnion, newUnion)
	}

	for _, family := range keywordFamilies {
		changed := keepKeys(pending, family...)
		if len(changed) > 1 && anyAddedOrRemoved(old, now, family) {
			w.recordConstraint(old, now, s, changed...)
			pending = dropKeys(pending, family...)
		}
	}

	for _, key := range pending {
		w.compareKeyword(old, now, s, key)
	}
}

// compareKeyword picks the way to compare one keyword that changed. It steps
// into the keyword's schemas where both versions have them in the same layout,
// and otherwise records the keyword whole.
func (w *walker) compareKeyword(old, now view, s subject, key string) {
	before := old.get(key)
	after := now.get(key)
	role := roleOf(old, now, key)
	switch {
	case role == schema.Annotation:
		w.compareAnnotation(old, now, s, key)
	case role == schema.Definitions && wellFormed(old, now, key, isObject):
		w.compareDefinitions(old, now, key)
	case isRespelled(old, now, key):
		message := w.about(s, key+" is written another way, and means the same")
		w.report(keywordChange(old, now, key).as(finding.SameMeaning, message))
	case key == "items" && areItemSchemas(before, after):
		w.compare(old.below(key), now.below(key), s.item(""))
	case (key == "items" || key == "prefixItems") && areTuplesOfOneLength(before, after):
		w.compareTuples(old, now, s, key)
	case role == schema.Branches && key != "prefixItems" && asList(before) != nil && asList(after) != nil:
		w.compareBranches(old, now, s, key, key)
	case role == schema.Constraint || role == schema.Branches || !isObject(before) || !isObject(after):
		w.recordConstraint(old, now, s, key)
	case role == schema.Members:
		w.compareNamedSchemas(old, now, s, key)
	default:
		w.compareSubschema(old, now, s, key)
	}
}

// compareTuples compares lists that have a schema for each position.
func (w *walker) compareTuples(old, now view, s subject, key string) {
	for i := range asList(now.get(key)) {
		index := strconv.Itoa(i)
		w.compare(old.below(key, index), now.below(key, index), s.item(index))
	}
}

// compareNamedSchemas compares a keyword that holds schemas by name, such as patternProperties.
func (w *walker) compareNamedSchemas(old, now view, s subject, key string) {
	oldNames := sortedKeys(asObject(old.get(key)))
	newNames := sortedKeys(asObject(now.get(key)))
	if !slices.Equal(oldNames, newNames) {
		w.recordConstraint(old, now, s, key)
		return
	}
	for _, name := range newNames {
		if appliesInPlace(key) {
			w.compare(old.beside(key, name), now.beside(key, name), s)
		} else {
			w.compare(old.below(key, name), now.below(key, name), s.member(name))
		}
	}
}

// compareSubschema compares a keyword that holds one schema, such as not or additionalProperties.
func (w *walker) compareSubschema(old, now view, s subject, key string) {
	if isCondition(key) {
		s = s.asCondition()
	}
	if appliesInPlace(key) {
		w.compare(old.beside(key), now.beside(key), s)
	} else {
		w.compare(old.below(key), now.below(key), s.member("*"))
	}
}

// keywordChange returns a change to one keyword, with no rule or message yet.
// Its path points into the new schema, or into the old one if the keyword is gone.
func keywordChange(old, now view, key string) change {
	c := change{path: now.pointer(key), before: old.get(key), after: now.get(key)}
	if c.after == absent {
		c.path = old.pointer(key)
	}
	return c
}

// roleOf returns a keyword's role. The versions may have different dialects, and
// a keyword is a mere annotation only if it is one in both.
func roleOf(old, now view, key string) schema.Role {
	if role := old.doc.Role(key); role != schema.Annotation {
		return role
	}
	return now.doc.Role(key)
}

// isRespelled reports whether a keyword that changed still means the same.
func isRespelled(old, now view, key string) bool {
	before := old.get(key)
	after := now.get(key)
	switch key {
	case "$schema":
		return now.home(key) == "" && old.doc.ReadsAlike(now.doc)
	case "type":
		return before != absent && after != absent && sameSet(typeList(before), typeList(after))
	case "enum":
		return isList(before) && isList(after) && sameSet(asList(before), asList(after))
	case "additionalProperties":
		return allowsAnything(before) && allowsAnything(after)
	}
	return false
}

// allowsAnything reports whether a schema is true or {}.
func allowsAnything(v any) bool {
	return v == true || same(v, map[string]any{})
}

// areItemSchemas reports whether two values of items can be compared as one
// schema for every item. An absent one can, except against true or {}: those
// have no keyword to show the edit, yet they bear on unevaluatedItems.
func areItemSchemas(before, after any) bool {
	if asList(before) != nil || asList(after) != nil {
		return false
	}
	if before == absent || after == absent {
		return !allowsAnything(before) && !allowsAnything(after)
	}
	return true
}

func areTuplesOfOneLength(before, after any) bool {
	length := len(asList(before))
	return length > 0 && length == len(asList(after))
}

// wellFormed reports whether a keyword has the right shape in each version that has it.
func wellFormed(old, now view, key string, hasShape func(any) bool) bool {
	oldOK := !old.has(key) || hasShape(old.get(key))
	newOK := !now.has(key) || hasShape(now.get(key))
	return oldOK && newOK
}

// isListOrNull allows for null, which servers in Go write for an empty list.
func isListOrNull(v any) bool {
	return v == nil || isList(v)
}

func anyAddedOrRemoved(old, now view, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return old.has(key) != now.has(key) })
}

// keepKeys returns the keys that are among the wanted ones, in a new list.
func keepKeys(keys []string, wanted ...string) []string {
	var kept []string
	for _, key := range keys {
		if slices.Contains(wanted, key) {
			kept = append(kept, key)
		}
	}
	return kept
}

// dropKeys deletes the unwanted keys, in place.
func dropKeys(keys []string, unwanted ...string) []string {
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(unwanted, key) })
}
