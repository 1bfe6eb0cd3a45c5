package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

const maxBranchPairs = 2_500

// unionKey returns anyOf or oneOf, if the schema has just one of them.
func unionKey(v view) string {
	keys := slices.DeleteFunc([]string{"anyOf", "oneOf"}, func(key string) bool { return len(v.branches(key)) == 0 })
	if len(keys) != 1 || v.get("anyOf") != absent && v.get("oneOf") != absent {
		return ""
	}
	return keys[0]
}

// wrapperKey returns the combinator that is a schema's only constraint.
func wrapperKey(v view) string {
	key := unionKey(v)
	if key == "" && len(v.branches("allOf")) == 1 {
		key = "allOf"
	}
	for other := range v.keywords() {
		if role := v.doc.Role(other); other != key && other != "$schema" && role != schema.Annotation && role != schema.Definitions {
			return ""
		}
	}
	return key
}

// wrapped handles a schema that became one branch of a combinator, or the
// reverse, as when it is made nullable.
func (w *walker) wrapped(old, now view, s subject) bool {
	wrapper, plain, key := now, old, wrapperKey(now)
	unwrapping := key == "" || wrapperKey(old) != ""
	if unwrapping {
		wrapper, plain, key = old, now, wrapperKey(old)
	}
	if key == "" || plain.get(key) != absent || key != "allOf" && unionKey(plain) != "" {
		return false
	}
	branches := wrapper.branches(key)
	best := slices.MaxFunc(branches, func(a, b view) int { return cmp.Compare(similarity(plain, a), similarity(plain, b)) })
	inner, ok := wrapper.joined(key, best)
	_, severalTypes := plain.get("type").([]any)
	if !ok || severalTypes || similarity(plain, best) == 0 || plain.get("enum") != absent && best.get("const") != absent {
		w.reshaped(old, now, s)
		return true
	}

	branches = slices.DeleteFunc(branches, func(branch view) bool { return branch.at == best.at })
	// Both patches keep what the edits inside the branch have made of it.
	wrap := plain.update(func(node any) any { return wrapAs(key, node, nodes(branches)) })
	unwrap := wrapper.update(func(node any) any {
		kept, _ := pointer.Get(node, best.at[len(wrapper.home(key)):])
		return replace(node, []string{key}, func(any) any { return []any{kept} })
	})
	others := view{doc: wrapper.doc, at: wrapper.at, node: map[string]any{key: nodes(branches)}}
	shown := view{doc: wrapper.doc, at: wrapper.pointer(key), node: nodes(branches)}
	if len(branches) == 1 {
		shown = branches[0]
	}
	forms := typesOf(others)
	if forms == "" || forms == typesOf(plain) {
		forms = "another form"
	}
	nothing := view{doc: plain.doc, node: absent}
	var e edit
	if unwrapping {
		w.schema(inner, plain, s)
		e = edit{change: change{path: shown.at, message: "no longer allows " + forms, before: shown.node, after: absent}, apply: unwrap, revert: wrap}
		e.ifHarmless = w.overshadowed(others, nothing, *now.outermost(), s, e.path)
	} else {
		w.schema(plain, inner, s)
		e = edit{change: change{path: shown.at, message: "now also allows " + forms, before: absent, after: w.selfContained(shown)}, apply: wrap, revert: unwrap}
		e.ifHarmless = w.overshadowed(nothing, others, *now.outermost(), s, e.path)
	}
	if len(branches) == 0 {
		e.before, e.after = old.get(key), now.get(key)
		e.message = describe("a wrapping "+key, e.before, e.after)
	}
	e.message = w.label(s, e.message)
	w.edits = append(w.edits, e)
	return true
}

// wrapAs leaves definitions where references expect them.
func wrapAs(key string, node any, others []any) any {
	wrapper := map[string]any{key: append([]any{node}, others...)}
	members, _ := node.(map[string]any)
	for _, name := range []string{"$schema", "$defs", "definitions"} {
		if value, ok := members[name]; ok {
			wrapper[name] = value
		}
	}
	return wrapper
}

// branches pairs the branches of two combinators, whatever their order.
func (w *walker) branches(old, now view, oldKey, newKey string, s subject) {
	c := change{path: now.pointer(newKey), before: old.get(oldKey), after: now.get(newKey)}
	was, is := unmatched(old.branches(oldKey), now.branches(newKey))
	if len(was)+len(is) == 0 && oldKey == newKey && !w.reaches(1, c.path) {
		c.rule, c.message = finding.SameMeaning, w.label(s, newKey+" has the same branches in another order")
		w.note(c)
		return
	}
	reordered := len(was)+len(is) == 0
	for len(was)*len(is) > 0 && len(was)*len(is) <= maxBranchPairs && w.work < maxWalk {
		i, j, score := mostSimilar(was, is)
		if w.work += len(was) * len(is); score == 0 {
			break
		}
		w.schema(was[i], is[j], s)
		was, is = slices.Delete(was, i, i+1), slices.Delete(is, j, j+1)
	}
	if len(was)+len(is) == 0 && oldKey == newKey && !reordered {
		return
	}
	lost, gained := view{doc: old.doc, at: old.at, node: map[string]any{oldKey: nodes(was)}}, view{doc: now.doc, at: now.at, node: map[string]any{newKey: nodes(is)}}
	var parts []string
	if oldKey != newKey {
		parts = append(parts, "became "+newKey)
	}
	for i, side := range []view{lost, gained} {
		if count := len([][]view{was, is}[i]); count > 0 {
			parts = append(parts, []string{"lost ", "gained "}[i]+cmp.Or(typesOf(side), fmt.Sprint(count, " of its branches")))
		}
	}
	c.message = w.label(s, oldKey+" "+cmp.Or(listed(parts), "is in another order"))
	w.edits = append(w.edits, edit{
		change: c, apply: old.swapBranches(oldKey, newKey, was, is), revert: now.swapBranches(newKey, oldKey, is, was),
		ifHarmless: w.overshadowed(lost, gained, *now.outermost(), s, c.path),
	})
}

func nodes(views []view) []any {
	list := make([]any, len(views))
	for i, v := range views {
		list[i] = v.node
	}
	return list
}

// unmatched drops the branches that stand on both sides.
func unmatched(was, is []view) ([]view, []view) {
	minus := func(a, b []view) (rest []view) {
		count := map[string]int{}
		for _, v := range b {
			count[fingerprint(v.node)]++
		}
		for _, v := range a {
			if key := fingerprint(v.node); count[key] == 0 {
				rest = append(rest, v)
			} else {
				count[key]--
			}
		}
		return rest
	}
	return minus(was, is), minus(is, was)
}

func mostSimilar(was, is []view) (i, j, best int) {
	for a := range was {
		for b := range is {
			if score := similarity(was[a], is[b]); score > best {
				i, j, best = a, b, score
			}
		}
	}
	return i, j, best
}

// similarity is 0 for schemas that are not versions of each other.
func similarity(a, b view) int {
	if target, ok := a.target(); ok {
		a = target
	}
	if target, ok := b.target(); ok {
		b = target
	}
	if disjoint(a.get("type"), b.get("type")) || differInTag(a, b) {
		return 0
	}
	score := 0
	for key, value := range a.keywords() {
		if other := b.get(key); same(value, other) {
			score += 2
		} else if other != absent {
			score++
		}
	}
	properties, _ := a.get("properties").(map[string]any)
	for name := range properties {
		if x, y := a.below("properties", name), b.below("properties", name); differInTag(x, y) {
			return 0
		} else if y.node != absent {
			score += 2
		}
	}
	return score
}

// differInTag tells the cases of a discriminated union apart.
func differInTag(a, b view) bool {
	tag := func(v view) any {
		if values, _ := v.get("enum").([]any); len(values) == 1 {
			return values[0]
		}
		return v.get("const")
	}
	return tag(a) != absent && tag(b) != absent && !same(tag(a), tag(b))
}

// typesOf names the types that a schema or its branches state, or returns ""
// where one states none.
func typesOf(v view) string {
	parts := v.branches(unionKey(v))
	if v.get("type") != absent || len(parts) == 0 {
		parts = []view{v}
	}
	var names []string
	for _, part := range parts {
		if target, ok := part.target(); ok {
			part = target
		}
		for _, name := range asList(part.get("type")) {
			text, ok := name.(string)
			if !ok {
				return ""
			}
			if !slices.Contains(names, text) {
				names = append(names, text)
			}
		}
	}
	return strings.Join(names, " or ")
}
