package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// references compares schemas whose $ref differs by what those lead to. Where
// it is the same, the target is compared once, in its own place.
func (w *walker) references(old, now view, s subject) {
	was, wasOK := old.inlined()
	is, isOK := now.inlined()
	if !wasOK || !isOK {
		if !w.wrapped(old, now, s) {
			w.reshaped(old, now, s)
		}
		return
	}
	key := [2]string{was.identity(), is.identity()}
	if w.followed[key] { // only the references' siblings are new
		for _, key := range changedKeys(was, is) {
			if _, sibling := was.homes[key]; sibling || is.homes[key] != "" {
				w.keyword(was, is, s, key)
			}
		}
		return
	}
	w.followed[key] = true
	first := len(w.edits)
	w.schema(was, is, s)
	// A definition's name is text that a model reads, so a move is more than cosmetic.
	if !slices.ContainsFunc(w.edits[first:], func(e edit) bool { return e.rule != finding.SameMeaning }) {
		c := change{path: pathOf(old, now, "$ref"), before: old.get("$ref"), after: now.get("$ref")}
		c.message = w.label(s, "the same schema, moved: "+describe("$ref", c.before, c.after))
		unchanged := func(root any) any { return root }
		w.edits = append(w.edits, edit{change: c, apply: unchanged, revert: unchanged})
	}
}

func (w *walker) definitions(old, now view, key string) {
	was, _ := old.get(key).(map[string]any)
	is, _ := now.get(key).(map[string]any)
	if len(was)+len(is) == 0 {
		w.note(change{rule: finding.SameMeaning, path: pathOf(old, now, key), message: key + " is still empty", before: old.get(key), after: now.get(key)})
	}
	for _, name := range allKeys(was, is) {
		before, after := old.below(key, name), now.below(key, name)
		switch {
		case same(before.node, after.node):
		case before.node == absent && w.reach[1][after.at] != nil, after.node == absent && w.reach[0][before.at] != nil:
			// It came or went with the reference to it, where it is reported.
		case before.node != absent && after.node != absent && w.reaches(0, before.at) && w.reaches(1, after.at):
			w.schema(before, after, subject{name: name})
		default:
			w.note(values(finding.MetadataChanged, pointer.Join(pathOf(old, now, key), name), fmt.Sprintf("the unused definition %s", name), before.node, after.node)...)
		}
	}
}

// selfContained returns a new schema with the new definitions that it brings
// along, which no other finding shows.
func (w *walker) selfContained(v view) any {
	whole := v.node
	if v.keywords() == nil || w.work > maxWalk {
		return whole
	}
	before := v.doc.Work
	reach := v.doc.Reach(v.at, v.node)
	w.work += v.doc.Work - before
	for _, at := range slices.Sorted(maps.Keys(reach)) {
		if keys := pointer.Keys(at); len(keys) == 2 && keys[0] != "properties" && w.reach[0][at] == nil {
			whole = replace(whole, keys, func(any) any { return reach[at] })
		}
	}
	return whole
}
