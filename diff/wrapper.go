package diff

import (
	"slices"

	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A wrapping is a schema that became one branch of a combinator, or the reverse.
// The usual case is a parameter that is made nullable:
//
//	{"type": "string"}                                 the plain version
//	{"anyOf": [{"type": "string"}, {"type": "null"}]}  the wrapper
type wrapping struct {
	plain     view
	wrapper   view
	key       string // the wrapper's combinator, or "" if neither version is a wrapper
	unwrapped bool   // whether the wrapper is the old version
}

func wrappingOf(old, now view) wrapping {
	if key := wrapperKey(old); key != "" {
		return wrapping{plain: now, wrapper: old, key: key, unwrapped: true}
	}
	return wrapping{plain: old, wrapper: now, key: wrapperKey(now)}
}

// isWrapping reports whether one version is a wrapper, and the other has no combinator of that kind.
func isWrapping(old, now view) bool {
	p := wrappingOf(old, now)
	if p.key == "" || p.plain.has(p.key) {
		return false
	}
	return p.key == "allOf" || unionKey(p.plain) == ""
}

// wrapperKey returns the combinator that is a schema's only constraint, or "".
// An allOf counts only if it has one branch.
func wrapperKey(v view) string {
	key := unionKey(v)
	if key == "" && len(asList(v.get("allOf"))) == 1 {
		key = "allOf"
	}
	for other := range v.keywords() {
		role := v.doc.Role(other)
		constrains := other != "$schema" && role != schema.Annotation && role != schema.Definitions
		if constrains && other != key {
			return ""
		}
	}
	return key
}

// compareWrapped compares the plain version with the branch that is most like
// it. The other branches make one more edit.
func (w *walker) compareWrapped(old, now view, s subject) {
	p := wrappingOf(old, now)
	branches := p.wrapper.branches(p.key)
	closest := mostSimilarTo(p.plain, branches)
	inner, ok := p.wrapper.joined(p.key, closest)
	if !ok || !fitsOneBranch(p.plain, closest) {
		w.compareRewritten(old, now, s)
		return
	}
	others := slices.DeleteFunc(branches, func(branch view) bool { return branch.at == closest.at })

	var e edit
	if p.unwrapped {
		w.compare(inner, p.plain, s)
		e = w.unwrapEdit(p, closest, others, s)
	} else {
		w.compare(p.plain, inner, s)
		e = w.wrapEdit(p, closest, others, s)
	}
	if len(others) == 0 {
		e.before = old.get(p.key)
		e.after = now.get(p.key)
		e.message = describe("a wrapping "+p.key, e.before, e.after)
	}
	e.message = w.about(s, e.message)
	w.record(e)
}

// fitsOneBranch reports whether a branch is a version of the whole plain schema.
// It is not where a list of types, or an enum, was spread over the branches.
func fitsOneBranch(plain, branch view) bool {
	severalTypes := isList(plain.get("type"))
	spreadEnum := plain.has("enum") && branch.has("const")
	return !severalTypes && !spreadEnum && similarity(plain, branch) > 0
}

// wrapEdit returns the edit that adds the other branches.
func (w *walker) wrapEdit(p wrapping, closest view, others []view, s subject) edit {
	shown := p.show(others)
	c := change{path: shown.at, before: absent, after: w.withNewDefinitions(shown)}
	if len(others) > 1 {
		c.after = w.showBranches(others, others)
	}
	c.message = "now also allows " + p.name(others)
	return edit{
		change: c,
		apply:  p.wrap(others),
		revert: p.unwrap(closest),
		inside: w.changesInside(nil, others, *p.wrapper.outermost(), s, c.path),
	}
}

// unwrapEdit returns the edit that drops the other branches.
func (w *walker) unwrapEdit(p wrapping, closest view, others []view, s subject) edit {
	shown := p.show(others)
	c := change{path: shown.at, before: shown.node, after: absent}
	c.message = "no longer allows " + p.name(others)
	return edit{
		change: c,
		apply:  p.unwrap(closest),
		revert: p.wrap(others),
		inside: w.changesInside(others, nil, *p.plain.outermost(), s, c.path),
	}
}

// show returns what a finding points to: the other branch if there is one, or else the list of them.
func (p wrapping) show(others []view) view {
	if len(others) == 1 {
		return others[0]
	}
	return view{doc: p.wrapper.doc, at: p.wrapper.pointer(p.key), node: nodes(others)}
}

// name returns what a message calls the other branches.
func (p wrapping) name(others []view) string {
	types := typeNames(p.wrapper.withOnlyBranches(p.key, others))
	if types == "" || types == typeNames(p.plain) {
		return "another form"
	}
	return types
}

// wrap returns the patch that puts the plain schema in a combinator with the
// other branches. It keeps what earlier patches have made of that schema.
func (p wrapping) wrap(others []view) patch {
	return p.plain.update(func(node any) any {
		wrapper := map[string]any{p.key: append([]any{node}, nodes(others)...)}
		// The dialect and the definitions must stay where they are looked for.
		for _, key := range []string{"$schema", "$defs", "definitions"} {
			if value, ok := asObject(node)[key]; ok {
				wrapper[key] = value
			}
		}
		return wrapper
	})
}

// unwrap returns the patch that leaves the wrapper with one branch. It keeps
// what earlier patches have made of that branch.
func (p wrapping) unwrap(kept view) patch {
	return p.wrapper.update(func(node any) any {
		fromWrapper := kept.at[len(p.wrapper.home(p.key)):]
		branch, _ := pointer.Get(node, fromWrapper)
		return setAt(node, []string{p.key}, []any{branch})
	})
}
