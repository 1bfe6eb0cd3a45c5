package schema

import "slices"

// A scope is what the schemas of one value declare, through every reference,
// combinator and conditional. It carries the one assumption: where an object
// lists properties, only declared members are sent.
type scope struct {
	listsProperties bool
	allowsOthers    bool               // whether some schema provides for members that are not named
	members         map[string][]*node // every declared name, with its schemas
	selectors       []*node            // opMatching and opOthers
	items           []*node            // opItem, opItems and opContains
}

// declared is the formula of the assumption, for a value that the schemas describe.
func (g *graph) declared(schemas []*node) *node {
	if len(schemas) == 0 {
		return g.anything
	}
	return g.intern(node{op: opDeclared, appliesTo: kindObject | kindArray, children: sortedSet(schemas)})
}

// scopeOf returns the scope of an opDeclared.
func (g *graph) scopeOf(declared *node) *scope {
	if declared.scope == nil {
		b := scopeBuilder{graph: g, scope: &scope{members: map[string][]*node{}}, seen: map[condition]bool{}}
		for _, schema := range declared.children {
			b.visit(must(schema))
		}
		declared.scope = b.scope
	}
	return declared.scope
}

// A scopeBuilder walks the schemas that apply to one value. All that stands
// under a "not" counts as negated, however many there are.
type scopeBuilder struct {
	*graph
	*scope
	seen map[condition]bool
}

func (b scopeBuilder) visit(c condition) {
	if b.seen[c] {
		return
	}
	b.seen[c] = true

	switch c.op {
	case opAnd, opOr, opOneOf, opIf, opConstant:
		for _, child := range c.children {
			b.visit(c.on(child))
		}
	case opNot:
		b.visit(mustNot(c.child()))
	case opRef:
		b.visit(c.on(c.expand()))
	case opListed:
		if !c.negated {
			b.listsProperties = true
		}
	case opRequired:
		if _, known := b.members[c.name]; !known {
			b.members[c.name] = nil
		}
	case opMember:
		schema := c.child()
		if c.negated {
			schema = b.not(schema)
		}
		b.members[c.name] = append(b.members[c.name], schema)
	case opMatching:
		b.selectors = append(b.selectors, c.node)
	case opOthers:
		b.selectors = append(b.selectors, c.node)
		if c.child() != b.nothing {
			b.allowsOthers = true
		}
	case opItem, opItems, opContains:
		b.items = append(b.items, c.node)
	case opUnevaluated:
		leftover := c.children[1]
		if c.appliesTo == kindObject && leftover != b.nothing {
			b.allowsOthers = true
		}
	case opOpaque:
		b.allowsOthers = true
	case opFlaw:
		b.allowsOthers = b.allowsOthers || c.mayDeclare
	}
}

// declaredMember returns what the assumption asks of a member's value. For a
// member that is never sent, that is a formula which nothing satisfies.
func (s *solver) declaredMember(declared *node, key string) *node {
	sc := s.scopeOf(declared)
	schemas, isDeclared := sc.members[key]
	schemas = slices.Clip(schemas) // The scope's own list must not grow.
	for _, selector := range sc.selectors {
		if !s.selects(selector, key) {
			continue
		}
		schemas = append(schemas, selector.child())
		if selector.op == opMatching {
			isDeclared = true
		}
	}
	if sc.listsProperties && !sc.allowsOthers && !isDeclared {
		return s.nothing
	}
	return s.declared(schemas)
}

// declaredItem returns what the assumption asks of the item at an index.
func (s *solver) declaredItem(declared *node, index int) *node {
	var schemas []*node
	for _, atom := range s.scopeOf(declared).items {
		if atom.op == opContains { // It describes some items, and says nothing of the others.
			return s.anything
		}
		if atom.coversIndex(index) {
			schemas = append(schemas, atom.child())
		}
	}
	return s.declared(schemas)
}
