package diff

import (
	"cmp"
	"fmt"

	"github.com/ssx-mcp/ssx/internal/schema"
)

// maxNamedKeywords is how many keywords a message names before it calls the schema rewritten.
const maxNamedKeywords = 3

// recordConstraint records a change to one or more keywords as one edit.
func (w *walker) recordConstraint(old, now view, s subject, keys ...string) {
	oldPart := old.only(keys)
	newPart := now.only(keys)
	c := change{path: now.at, before: oldPart.node, after: w.withNewDefinitions(newPart)}
	bringsDefinitions := !same(c.after, newPart.node)
	if len(keys) == 1 && !bringsDefinitions {
		c = keywordChange(old, now, keys[0])
	}
	c.message = w.about(s, describeKeywords(old, now, keys))
	w.record(edit{
		change: c,
		apply:  old.copyKeywords(now, keys...),
		revert: now.copyKeywords(old, keys...),
		inside: w.changesInside([]view{oldPart}, []view{newPart}, *now.outermost(), s, c.path),
	})
}

// compareRewritten handles schemas that have too little in common to compare
// their constraints one by one. All the constraints make one edit.
func (w *walker) compareRewritten(old, now view, s subject) {
	var constraints []string
	for _, key := range changedKeys(old.keywords(), now.keywords()) {
		role := roleOf(old, now, key)
		if role == schema.Annotation || role == schema.Definitions || isRespelled(old, now, key) {
			w.compareKeyword(old, now, s, key)
		} else {
			constraints = append(constraints, key)
		}
	}
	if len(constraints) > 0 {
		w.recordConstraint(old, now, s, constraints...)
	}
}

// recordReplaced records one edit for a schema that is or was false, or not a schema at all.
func (w *walker) recordReplaced(old, now view, s subject) {
	c := change{path: now.at, before: old.node, after: w.withNewDefinitions(now)}
	c.message = w.about(s, describe("the schema", old.node, now.node))
	w.record(edit{
		change: c,
		apply:  old.replaceWith(now.node),
		revert: now.replaceWith(old.node),
		inside: w.changesInside([]view{old}, []view{now}, *now.outermost(), s, c.path),
	})
}

// describeKeywords words the edit of recordConstraint.
func describeKeywords(old, now view, keys []string) string {
	if len(keys) == 1 {
		return describeKeyword(keys[0], old.get(keys[0]), now.get(keys[0]))
	}
	oldTypes := typeNames(old)
	newTypes := typeNames(now)
	if oldTypes != "" && newTypes != "" && oldTypes != newTypes {
		return fmt.Sprintf("changed from %s to %s", oldTypes, newTypes)
	}
	if len(keys) > maxNamedKeywords {
		return "the schema was rewritten"
	}
	return joinWords(keys) + " changed"
}

// describeKeyword is describe, except that it names the values that an enum lost and gained.
func describeKeyword(key string, before, after any) string {
	if key != "enum" || !isList(before) || !isList(after) {
		return describe(key, before, after)
	}
	lost := without(asList(before), asList(after))
	gained := without(asList(after), asList(before))
	var parts []string
	if len(lost) > 0 {
		parts = append(parts, "lost "+joinValues(lost))
	}
	if len(gained) > 0 {
		parts = append(parts, "gained "+joinValues(gained))
	}
	return "enum " + joinWords(parts)
}

func joinValues(values []any) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = cmp.Or(quoteShort(value), "a long value")
	}
	return joinWords(words)
}
