package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// constraint records that keywords changed, as one edit.
func (w *walker) constraint(old, now view, s subject, keys ...string) {
	only := func(v view) view {
		members := maps.Clone(v.keywords())
		maps.DeleteFunc(members, func(key string, _ any) bool { return !slices.Contains(keys, key) })
		v.node = members
		return v
	}
	c := change{path: now.at, message: w.label(s, listed(keys)+" changed"), before: only(old).node, after: w.selfContained(only(now))}
	if key := keys[0]; len(keys) == 1 {
		c = change{path: pathOf(old, now, key), before: old.get(key), after: now.get(key)}
		c.message = w.label(s, describeKeyword(key, c.before, c.after))
	} else if was, is := typesOf(old), typesOf(now); was != is && was != "" && is != "" {
		c.message = w.label(s, fmt.Sprintf("changed from %s to %s", was, is))
	} else if len(keys) > 3 {
		c.message = w.label(s, "the schema was rewritten")
	}
	w.edits = append(w.edits, edit{
		change: c, apply: old.set(now.keywords(), keys...), revert: now.set(old.keywords(), keys...),
		ifHarmless: w.overshadowed(only(old), only(now), *now.outermost(), s, c.path),
	})
}

func describeKeyword(key string, before, after any) string {
	was, wasList := before.([]any)
	is, isList := after.([]any)
	if key != "enum" || !wasList || !isList {
		return describe(key, before, after)
	}
	var parts []string
	for i, items := range [][]any{without(was, is), without(is, was)} {
		words := make([]string, len(items))
		for j, item := range items {
			if words[j] = brief(item); words[j] == "" {
				words[j] = "a long value"
			}
		}
		if len(words) > 0 {
			parts = append(parts, []string{"lost ", "gained "}[i]+listed(words))
		}
	}
	return "enum " + listed(parts)
}

// reshaped handles schemas with too little in common to compare their
// constraints one by one.
func (w *walker) reshaped(old, now view, s subject) {
	var constraints []string
	for _, key := range changedKeys(old, now) {
		if role := roleOf(old, now, key); role == schema.Annotation || role == schema.Definitions || respelled(old, now, key) {
			w.keyword(old, now, s, key)
		} else {
			constraints = append(constraints, key)
		}
	}
	w.constraint(old, now, s, constraints...)
}

func (w *walker) replaced(old, now view, s subject) {
	c := change{path: now.at, message: w.label(s, describe("the schema", old.node, now.node)), before: old.node, after: now.node}
	w.edits = append(w.edits, edit{
		change: c, apply: old.become(now.node), revert: now.become(old.node),
		ifHarmless: w.overshadowed(old, now, *now.outermost(), s, c.path),
	})
}

// overshadowed finds what a validator would not miss inside one edit: other
// text, a header binding, a parameter that is gone.
func (w *walker) overshadowed(old, now, whole view, s subject, path string) (changes []change) {
	was, is := w.texts(old), w.texts(now)
	if lost, gained := without(was, is), without(is, was); lost != nil || gained != nil {
		c := change{rule: finding.MetadataChanged, path: path, message: w.label(s, "the text inside the changed schema differs"), before: append([]any{}, lost...), after: append([]any{}, gained...)}
		if slices.ContainsFunc(gained, func(text any) bool { return text.(map[string]any)["x-mcp-header"] != nil }) && w.direction == input {
			c = headerBound(path, s, c.before, c.after)
		}
		changes = append(changes, c)
	}
	if declared := w.parameters(old); len(declared) > 0 && w.direction == input && !s.condition {
		kept := w.parameters(whole)
		for _, name := range allKeys(declared, nil) {
			if gone := declared[name].(view); kept[name] == nil {
				changes = append(changes, parameterRemoved(gone, s.member(name)))
			}
		}
	}
	return changes
}
