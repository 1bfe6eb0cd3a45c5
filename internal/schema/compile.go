package schema

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

const maxSubschemas = 50_000

// A compiler turns one document into a formula.
type compiler struct {
	*graph
	doc               *Document
	done              map[string]*node // the targets of references, by pointer; nil while open
	cycles            map[string]*node
	whole             string // the document's digest, once it is needed
	count, workBefore int
	err               error
}

// compile also returns the number of subschemas that it read.
func (g *graph) compile(doc *Document) (*node, int, error) {
	if doc.draft == unknownDraft {
		return nil, 0, &Flaw{Foreign, "/$schema", "names a dialect that ssx does not know"}
	}
	c := &compiler{graph: g, doc: doc, workBefore: doc.Work, done: map[string]*node{}, cycles: map[string]*node{}}
	root := c.target("", doc.Root)
	if doc.mixed {
		c.fail("", "mixes dialects")
	}
	state := map[*node]bool{}
	for _, at := range sortedKeys(c.cycles) {
		if c.err == nil && loops(c.cycles[at], state) {
			c.fail(at, "refers to itself without end")
		}
	}
	return root, c.count, c.err
}

// loops finds a cycle that never steps into a member or an item.
func loops(n *node, open map[*node]bool) bool {
	if isOpen, seen := open[n]; seen || n.op > opUnevaluated {
		return isOpen
	}
	open[n] = true
	kids := n.kids
	switch n.op {
	case opRef:
		kids = []*node{n.unfold()}
	case opUnevaluated:
		kids = kids[:1]
	}
	found := slices.ContainsFunc(kids, func(kid *node) bool { return loops(kid, open) })
	open[n] = false
	return found
}

func (c *compiler) fail(at, problem string) *node {
	if c.err == nil {
		c.err = &Flaw{Invalid, at, problem}
	}
	return c.yes
}

func (c *compiler) target(at string, schema any) *node {
	n, begun := c.done[at]
	if !begun {
		c.done[at] = nil
		n = c.schema(at, schema)
		c.done[at] = n
	}
	if n != nil {
		return n
	}
	if c.cycles[at] == nil {
		c.cycles[at] = c.intern(node{op: opRef, name: c.identity(at, schema), expand: func() *node { return c.done[at] }}, "")
	}
	return c.cycles[at]
}

// identity is the same in two documents only if the schema means the same in
// both. It covers what the schema refers to or, where that is costly to find,
// the whole document.
func (c *compiler) identity(at string, schema any) string {
	digest := func(v any) string {
		text, _ := canon.Scroll(v) // what was parsed encodes
		return canon.Digest(text)
	}
	if c.doc.baseAt(at); len(c.doc.places) > 1 || c.doc.Work > c.workBefore+maxSubschemas {
		if c.whole == "" {
			c.whole = digest(c.doc.Root)
		}
		return fmt.Sprint(c.doc.draft, at, c.whole)
	}
	reach := c.doc.Reach(at, schema)
	reach[at] = schema
	return fmt.Sprint(c.doc.draft, at, digest(reach))
}

func (c *compiler) schema(at string, schema any) *node {
	if c.count++; c.count > maxSubschemas && c.err == nil {
		c.err = &Flaw{TooLarge, "", fmt.Sprintf("has more subschemas than the limit of %d", maxSubschemas)}
	}
	members, ok := schema.(map[string]any)
	switch {
	case schema == true || c.err != nil:
		return c.yes
	case schema == false:
		return c.no
	case !ok:
		return c.fail(at, "is not a schema")
	}
	r := reader{compiler: c, at: at, members: members}
	if c.doc.hidesSiblings(members) {
		return r.reference("$ref")
	}
	n := c.and(slices.Concat(r.general(), r.numbers(), r.strings(), r.arrays(), r.objects(), r.applicators())...)
	rest := n
	for _, leftovers := range []struct {
		keyword string
		of      kind
	}{{"unevaluatedItems", kindArray}, {"unevaluatedProperties", kindObject}} {
		if r.has(leftovers.keyword) {
			n = c.and(n, c.unevaluated(leftovers.of, rest, r.sub(leftovers.keyword)))
		}
	}
	return n
}
