package diff

import (
	"maps"
	"strconv"

	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A view is one side's schema at some place. It may join the keywords of two
// places, such as a reference's siblings and its target.
type view struct {
	doc   *schema.Document
	at    string
	node  any
	homes map[string]string // where the keywords that are not at `at` stand
	owner *view             // the outermost schema of the same value; nil if this is it
}

// keywords returns nil for a schema that has none to compare: false, or no schema at all.
func (v view) keywords() map[string]any {
	if v.node == true || v.node == absent {
		return map[string]any{}
	}
	members, _ := v.node.(map[string]any)
	return members
}

func (v view) get(key string) any { return get(v.keywords(), key) }

func (v view) home(key string) string {
	if at, elsewhere := v.homes[key]; elsewhere {
		return at
	}
	return v.at
}

// identity is the same for all places that have no schema, of which a walk
// along a recursive schema would otherwise meet ever more.
func (v view) identity() string {
	if v.node == absent {
		return "absent"
	}
	return v.at
}

func (v view) pointer(key string) string { return pointer.Join(v.home(key), key) }

// below steps to the schema of another value, such as a member or an item.
func (v view) below(key string, steps ...string) view {
	at, node := v.pointer(key), v.get(key)
	for _, step := range steps {
		var ok bool
		if node, ok = pointer.Get(node, pointer.Join("", step)); !ok {
			node = absent
		}
		at = pointer.Join(at, step)
	}
	return view{doc: v.doc, at: at, node: node}
}

// beside steps to another schema of the same value, such as a branch.
func (v view) beside(key string, steps ...string) view {
	next := v.below(key, steps...)
	next.owner = v.outermost()
	return next
}

func (v view) outermost() *view {
	if v.owner != nil {
		return v.owner
	}
	return &v
}

func (v view) branches(key string) []view {
	items, _ := v.get(key).([]any)
	branches := make([]view, len(items))
	for i := range items {
		branches[i] = v.beside(key, strconv.Itoa(i))
	}
	return branches
}

// target follows the view's reference.
func (v view) target() (view, bool) {
	ref, ok := v.get("$ref").(string)
	if !ok {
		return v, false
	}
	at, node, ok := v.doc.Resolve(v.home("$ref"), ref)
	return view{doc: v.doc, at: at, node: node, owner: v.outermost()}, ok
}

// joined puts inner in the place of one of v's keywords. It fails where both
// have a say on one keyword.
func (v view) joined(key string, inner view) (view, bool) {
	members := maps.Clone(inner.keywords())
	if members == nil {
		return v, false
	}
	if inner.at == "" { // these belong to the document, and are compared at its root
		maps.DeleteFunc(members, func(name string, _ any) bool { return name == "$schema" || v.doc.Role(name) == schema.Definitions })
	}
	inner.homes = map[string]string{}
	for name, value := range v.keywords() {
		if other, clash := members[name]; name != key && clash && !same(value, other) {
			return v, false
		} else if name != key {
			members[name], inner.homes[name] = value, v.home(name)
		}
	}
	inner.node = members
	return inner, true
}

// inlined is the view with its reference, if it has one, replaced by the target.
func (v view) inlined() (view, bool) {
	if v.get("$ref") == absent {
		return v, true
	}
	if target, ok := v.target(); ok {
		return v.joined("$ref", target)
	}
	return v, false
}
