package diff

import (
	"maps"
	"strconv"

	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A view is one version's schema at some place. It may join the keywords of two
// places, such as a reference's target and the keywords beside the reference.
type view struct {
	doc  *schema.Document
	at   string // the pointer to the schema in doc
	node any    // the schema, or absent

	// homes has, for each keyword that was joined in, the pointer to the schema that it came from.
	homes map[string]string

	// owner is the outermost schema that describes the same value, or nil if this is that schema.
	owner *view
}

// keywords returns the schema's members. A schema that is true or absent has an
// empty set of them. It returns nil for false, and for what is not a schema.
func (v view) keywords() map[string]any {
	if v.node == true || v.node == absent {
		return map[string]any{}
	}
	return asObject(v.node)
}

// get returns a keyword's value, or absent.
func (v view) get(key string) any {
	return get(asObject(v.node), key)
}

func (v view) has(key string) bool {
	return v.get(key) != absent
}

func (v view) properties() map[string]any {
	return asObject(v.get("properties"))
}

// home returns the pointer to the schema in which a keyword really stands.
func (v view) home(key string) string {
	if at, joined := v.homes[key]; joined {
		return at
	}
	return v.at
}

// pointer returns the pointer to a keyword.
func (v view) pointer(key string) string {
	return pointer.Join(v.home(key), key)
}

// identity tells views of one version apart. All places that have no schema share
// one, or a walk along a recursive schema would meet new ones without end.
func (v view) identity() string {
	if v.node == absent {
		return "absent"
	}
	return v.at
}

// below steps to the schema of another value, such as a member or an item.
func (v view) below(key string, steps ...string) view {
	next := view{doc: v.doc, at: v.pointer(key), node: v.get(key)}
	for _, step := range steps {
		node, ok := pointer.Get(next.node, pointer.Join("", step))
		if !ok {
			node = absent
		}
		next.node = node
		next.at = pointer.Join(next.at, step)
	}
	return next
}

// beside steps to another schema of the same value, such as a branch.
func (v view) beside(key string, steps ...string) view {
	next := v.below(key, steps...)
	next.owner = v.outermost()
	return next
}

// outermost returns the schema that holds all the schemas of the view's value.
func (v view) outermost() *view {
	if v.owner != nil {
		return v.owner
	}
	return &v
}

// branches returns a view of each branch of a combinator.
func (v view) branches(key string) []view {
	branches := make([]view, len(asList(v.get(key))))
	for i := range branches {
		branches[i] = v.beside(key, strconv.Itoa(i))
	}
	return branches
}

func nodes(views []view) []any {
	list := make([]any, len(views))
	for i, v := range views {
		list[i] = v.node
	}
	return list
}

// only returns the view with all other keywords left out.
func (v view) only(keys []string) view {
	kept := map[string]any{}
	for _, key := range keys {
		if v.has(key) {
			kept[key] = v.get(key)
		}
	}
	v.node = kept
	return v
}

// withOnlyBranches returns a schema in the view's place that is one combinator of these branches.
func (v view) withOnlyBranches(key string, branches []view) view {
	return view{doc: v.doc, at: v.at, node: map[string]any{key: nodes(branches)}}
}

// target follows the view's reference. It fails if there is none, or if that leads nowhere in the document.
func (v view) target() (view, bool) {
	ref, ok := v.get("$ref").(string)
	if !ok {
		return view{}, false
	}
	at, node, ok := v.doc.Resolve(v.home("$ref"), ref)
	return view{doc: v.doc, at: at, node: node, owner: v.outermost()}, ok
}

// resolved returns the target of the view's reference if there is one, and otherwise the view.
func (v view) resolved() view {
	if target, ok := v.target(); ok {
		return target
	}
	return v
}

// inlined returns the view with its reference, if it has one, replaced by the target's keywords.
func (v view) inlined() (view, bool) {
	if !v.has("$ref") {
		return v, true
	}
	target, ok := v.target()
	if !ok {
		return view{}, false
	}
	return v.joined("$ref", target)
}

// joined returns inner with the view's keywords added, except the key that led to
// inner. It fails if the two give one keyword different values.
func (v view) joined(key string, inner view) (view, bool) {
	keywords := maps.Clone(inner.keywords())
	if keywords == nil {
		return view{}, false
	}
	if inner.at == "" {
		// The root's dialect and definitions belong to the document, and are compared at its root.
		maps.DeleteFunc(keywords, func(name string, _ any) bool {
			return name == "$schema" || v.doc.Role(name) == schema.Definitions
		})
	}
	homes := map[string]string{}
	for name, value := range v.keywords() {
		if name == key {
			continue
		}
		if other, inBoth := keywords[name]; inBoth && !same(value, other) {
			return view{}, false
		}
		keywords[name] = value
		homes[name] = v.home(name)
	}
	inner.node = keywords
	inner.homes = homes
	return inner, true
}
