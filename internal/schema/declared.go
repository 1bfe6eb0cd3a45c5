package schema

import (
	"slices"
)

// A scope is what the schemas of one value declare, through every reference,
// combinator and conditional. It carries the one assumption: where an object
// lists properties, only declared members are sent.
type scope struct {
	listed, open bool
	members      map[string][]*node // every declared name, with its schemas
	selectors    []*node            // opMatching and opOthers
	items        []*node            // opItem, opItems and opContains
}

func (g *graph) declared(schemas []*node) *node {
	if len(schemas) == 0 {
		return g.yes
	}
	schemas = slices.Compact(slices.SortedFunc(slices.Values(schemas), byID))
	return g.intern(node{op: opDeclared, kinds: kindObject | kindArray, kids: schemas}, "")
}

func (g *graph) scopeOf(declared *node) *scope {
	if declared.scope != nil {
		return declared.scope
	}
	sc := &scope{members: map[string][]*node{}}
	seen := map[literal]bool{}
	var visit func(n *node, negated bool)
	visit = func(n *node, negated bool) {
		if seen[literal{n, negated}] {
			return
		}
		seen[literal{n, negated}] = true
		value := func() *node {
			if negated {
				return g.not(n.kids[0])
			}
			return n.kids[0]
		}
		switch n.op {
		case opAnd, opOr, opOne, opIf, opLiteral, opNot:
			for _, kid := range n.kids {
				visit(kid, negated || n.op == opNot)
			}
		case opRef:
			visit(n.unfold(), negated)
		case opListed:
			sc.listed = sc.listed || !negated
		case opRequired:
			sc.members[n.name] = slices.Clip(sc.members[n.name])
		case opMember:
			sc.members[n.name] = append(sc.members[n.name], value())
		case opMatching, opOthers:
			sc.selectors = append(sc.selectors, n)
			sc.open = sc.open || n.op == opOthers && n.kids[0] != g.no
		case opItem, opItems, opContains:
			sc.items = append(sc.items, n)
		case opUnevaluated:
			sc.open = sc.open || n.kinds == kindObject && n.kids[1] != g.no
		case opOpaque:
			sc.open = true
		}
	}
	for _, schema := range declared.kids {
		visit(schema, false)
	}
	declared.scope = sc
	return sc
}

// declaredMember returns what the assumption asks of a member's value.
func (s *solver) declaredMember(declared *node, key string) *node {
	sc := s.scopeOf(declared)
	schemas, known := sc.members[key]
	for _, selector := range sc.selectors {
		if s.selects(selector, key) {
			schemas, known = append(slices.Clip(schemas), selector.kids[0]), known || selector.op == opMatching
		}
	}
	if sc.listed && !sc.open && !known {
		return s.no
	}
	return s.declared(schemas)
}

func (s *solver) declaredItem(declared *node, index int) *node {
	var schemas []*node
	for _, atom := range s.scopeOf(declared).items {
		if atom.op == opContains { // it describes some items, and says nothing of the others
			return s.yes
		}
		if reaches(atom, index) {
			schemas = append(schemas, atom.kids[0])
		}
	}
	return s.declared(schemas)
}
