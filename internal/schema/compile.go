package schema

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

const maxSubschemas = 50_000

// A compiler turns one document into a formula. It keeps the first flaw that it
// meets and goes on with a placeholder, so its methods return no errors.
type compiler struct {
	*graph
	doc             *Document
	targets         map[string]*node // the targets of references, by pointer; nil while one is being read
	cycles          map[string]*node // the opRef for each target that leads back to itself
	docDigest       string           // empty until it is needed
	workBefore      int              // the document's Work at the start
	subschemas      int
	hasInnerDialect bool // whether a subschema that was read has a $schema of its own
	err             error
}

// compile returns a document's formula, and the number of subschemas that it read.
func (g *graph) compile(doc *Document) (formula *node, subschemas int, err error) {
	if doc.draft == unknownDraft {
		return nil, 0, &Flaw{Kind: Foreign, At: "/$schema", Problem: "names a dialect that ssx does not know"}
	}
	c := &compiler{graph: g, doc: doc, targets: map[string]*node{}, cycles: map[string]*node{}, workBefore: doc.Work}
	formula = c.target("", doc.Root)
	if c.mayMixDialects() && doc.addresses().mixesDialects {
		c.fail("", "mixes dialects")
	}
	onPath := map[*node]bool{}
	for _, at := range sortedKeys(c.cycles) {
		if c.err == nil && loopsInPlace(c.cycles[at], onPath) {
			c.fail(at, "refers to itself without end")
		}
	}
	return formula, c.subschemas, c.err
}

// mayMixDialects spares most documents the walk that builds their index.
func (c *compiler) mayMixDialects() bool {
	return c.hasInnerDialect || c.doc.index != nil
}

// loopsInPlace finds a cycle that never steps into a member or an item. A node
// that has been searched stays in onPath as false.
func loopsInPlace(n *node, onPath map[*node]bool) bool {
	if n.isAtom() {
		return false
	}
	if looped, seen := onPath[n]; seen {
		return looped
	}
	next := n.children
	switch n.op {
	case opRef:
		next = []*node{n.expand()}
	case opUnevaluated: // The second child applies to members or items.
		next = n.children[:1]
	}
	onPath[n] = true
	looped := slices.ContainsFunc(next, func(child *node) bool { return loopsInPlace(child, onPath) })
	onPath[n] = false
	return looped
}

// fail records a flaw, unless there is one already.
func (c *compiler) fail(at, problem string) {
	if c.err == nil {
		c.err = &Flaw{Kind: Invalid, At: at, Problem: problem}
	}
}

// schema returns the formula of the subschema at a place.
func (c *compiler) schema(at string, schema any) *node {
	c.subschemas++
	if c.subschemas > maxSubschemas && c.err == nil {
		c.err = &Flaw{Kind: TooLarge, Problem: fmt.Sprintf("has more subschemas than the limit of %d", maxSubschemas)}
	}
	if c.err != nil {
		return c.anything
	}
	switch schema := schema.(type) {
	case bool:
		if schema {
			return c.anything
		}
		return c.nothing
	case map[string]any:
		if at != "" && schema["$schema"] != nil {
			c.hasInnerDialect = true
		}
		return reader{compiler: c, at: at, members: schema}.formula()
	}
	c.fail(at, "is not a schema")
	return c.anything
}

// target is schema for a place that references may lead to. It reads each only once.
func (c *compiler) target(at string, schema any) *node {
	formula, begun := c.targets[at]
	if !begun {
		c.targets[at] = nil
		formula = c.schema(at, schema)
		c.targets[at] = formula
	}
	if formula == nil {
		return c.cycle(at, schema)
	}
	return formula
}

// cycle stands for a target that is still being read.
func (c *compiler) cycle(at string, schema any) *node {
	if c.cycles[at] == nil {
		expand := func() *node { return c.targets[at] }
		c.cycles[at] = c.intern(node{op: opRef, name: c.identity(at, schema), makeExpansion: expand})
	}
	return c.cycles[at]
}

// identity is the same in two documents only if the schema means the same in
// both. It covers what the schema refers to or, where that is costly to find,
// the whole document.
func (c *compiler) identity(at string, schema any) string {
	hasIDsOrAnchors := len(c.doc.addresses().places) > 1
	if hasIDsOrAnchors || c.doc.Work > c.workBefore+maxSubschemas {
		if c.docDigest == "" {
			c.docDigest = digest(c.doc.Root)
		}
		return fmt.Sprint(c.doc.draft, at, c.docDigest)
	}
	reach := c.doc.Reach(at, schema)
	reach[at] = schema
	return fmt.Sprint(c.doc.draft, at, digest(reach))
}

func digest(value any) string {
	text, _ := canon.Scroll(value) // Whatever was parsed can be encoded.
	return canon.Digest(text)
}
