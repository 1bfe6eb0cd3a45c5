package schema

import (
	"slices"
	"strconv"
)

// Each conditional cover doubles the size of the formula.
const maxConditionalCovers = 6

// A cover is the atoms that evaluate members or items, provided that a guard holds.
type cover struct {
	guard *node
	atoms []*node
}

// unevaluated is the formula of unevaluatedProperties or unevaluatedItems: what
// the rest of the schema does not evaluate must satisfy leftover.
func (g *graph) unevaluated(of kind, rest, leftover *node) *node {
	n := g.intern(node{op: opUnevaluated, appliesTo: of, children: []*node{rest, leftover}})
	n.makeExpansion = func() *node {
		covers, ok := g.findCovers(of, rest)
		if !ok {
			return g.opaque("an unevaluated keyword depends on too much", strconv.Itoa(n.id))
		}
		return g.spellUnevaluated(of, covers, leftover)
	}
	return n
}

// spellUnevaluated uses plain atoms, with one alternative for each set of
// guards that may have held.
func (g *graph) spellUnevaluated(of kind, covers []cover, leftover *node) *node {
	always, conditional := covers[0], covers[1:]
	var alternatives []*node
	for held := range subsetsOf(len(conditional)) {
		var parts []*node
		atoms := slices.Clone(always.atoms)
		for i, c := range conditional {
			if held.has(i) {
				parts = append(parts, c.guard)
				atoms = append(atoms, c.atoms...)
			}
		}
		parts = append(parts, g.leftovers(of, atoms, leftover))
		alternatives = append(alternatives, g.and(parts...))
	}
	return g.or(alternatives...)
}

// leftovers says that whatever the atoms do not evaluate satisfies a schema.
func (g *graph) leftovers(of kind, atoms []*node, schema *node) *node {
	var names []string
	var patterns []*node
	firstIndex := 0
	for _, atom := range atoms {
		switch atom.op {
		case opMember:
			names = append(names, atom.name)
		case opMatching:
			patterns = append(patterns, atom.keyPatterns()...)
		case opItem:
			firstIndex = max(firstIndex, atom.index+1)
		case opContains:
			schema = g.or(atom.child(), schema)
		default: // The other atoms evaluate all that is left.
			return g.anything
		}
	}
	if of == kindArray {
		return g.itemsFrom(firstIndex, schema)
	}
	return g.otherMembers(schema, names, patterns)
}

// findCovers returns the covers of a schema, with the unconditional one first.
// It fails if there are too many, or if they cannot be known.
func (g *graph) findCovers(of kind, schema *node) ([]cover, bool) {
	f := coverFinder{graph: g, of: of, covers: []cover{{guard: g.anything}}, seen: map[guarded]bool{}}
	f.visit(schema, g.anything)
	return f.covers, !f.gaveUp
}

// A coverFinder walks the schemas that apply to one value.
type coverFinder struct {
	*graph
	of     kind
	covers []cover
	seen   map[guarded]bool
	gaveUp bool
}

// A guarded is a formula that counts only while the guard holds.
type guarded struct {
	formula, guard *node
}

func (f *coverFinder) visit(n, guard *node) {
	if len(f.seen) >= maxSubschemas {
		f.gaveUp = true
	}
	key := guarded{formula: n, guard: guard}
	if f.gaveUp || f.seen[key] {
		return
	}
	f.seen[key] = true

	switch n.op {
	case opAnd:
		for _, child := range n.children {
			f.visit(child, guard)
		}
	case opOr, opOneOf:
		for _, branch := range n.children {
			f.visit(branch, f.and(guard, branch))
		}
	case opIf:
		test, then, otherwise := n.children[0], n.children[1], n.children[2]
		passed := f.and(guard, test)
		f.visit(test, passed)
		f.visit(then, passed)
		f.visit(otherwise, f.and(guard, f.not(test)))
	case opRef:
		f.visit(n.expand(), guard)
	case opOpaque:
		f.gaveUp = true
	case opFlaw:
		f.gaveUp = f.gaveUp || n.mayDeclare
	case opMember, opMatching, opOthers, opItem, opItems, opUnevaluated:
		f.add(n, guard)
	case opContains:
		if n.marksEvaluated {
			f.add(n, guard)
		}
	}
}

func (f *coverFinder) add(atom, guard *node) {
	if atom.appliesTo != f.of {
		return
	}
	i := slices.IndexFunc(f.covers, func(c cover) bool { return c.guard == guard })
	if i < 0 {
		i = len(f.covers)
		f.covers = append(f.covers, cover{guard: guard})
	}
	f.covers[i].atoms = append(f.covers[i].atoms, atom)
	if len(f.covers) > 1+maxConditionalCovers {
		f.gaveUp = true
	}
}
