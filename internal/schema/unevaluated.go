package schema

import (
	"slices"
	"strconv"
)

const maxConditionalCovers = 6

// A cover is the atoms that evaluate members or items while a guard holds.
type cover struct {
	guard *node
	atoms []*node
}

// unevaluated spells unevaluatedProperties or unevaluatedItems with plain
// atoms: one alternative for each set of branches that may have held.
func (g *graph) unevaluated(of kind, rest, leftover *node) *node {
	n := g.intern(node{op: opUnevaluated, kinds: of, kids: []*node{rest, leftover}}, "")
	n.expand = func() *node {
		covers, ok := g.covers(of, rest)
		if !ok {
			return g.opaque("an unevaluated keyword depends on too much", strconv.Itoa(n.id))
		}
		var alternatives []*node
		for held := range 1 << (len(covers) - 1) {
			guards, atoms := []*node{}, slices.Clone(covers[0].atoms)
			for i, c := range covers[1:] {
				if held>>i&1 == 1 {
					guards, atoms = append(guards, c.guard), append(atoms, c.atoms...)
				}
			}
			alternatives = append(alternatives, g.and(append(guards, g.leftovers(of, atoms, leftover))...))
		}
		return g.or(alternatives...)
	}
	return n
}

// covers returns the unconditional cover first.
func (g *graph) covers(of kind, schema *node) (covers []cover, ok bool) {
	covers, ok = []cover{{guard: g.yes}}, true
	seen := map[[2]*node]bool{}
	var visit func(n, guard *node)
	visit = func(n, guard *node) {
		if ok = ok && len(seen) < maxSubschemas && len(covers) <= maxConditionalCovers+1; !ok || seen[[2]*node{n, guard}] {
			return
		}
		seen[[2]*node{n, guard}] = true
		switch n.op {
		case opAnd:
			for _, kid := range n.kids {
				visit(kid, guard)
			}
		case opOr, opOne:
			for _, kid := range n.kids {
				visit(kid, g.and(guard, kid))
			}
		case opIf:
			held := g.and(guard, n.kids[0])
			visit(n.kids[0], held)
			visit(n.kids[1], held)
			visit(n.kids[2], g.and(guard, g.not(n.kids[0])))
		case opRef:
			visit(n.unfold(), guard)
		case opOpaque:
			ok = false
		case opMember, opMatching, opOthers, opItem, opItems, opContains, opUnevaluated:
			if n.kinds != of || n.op == opContains && !n.strict {
				return
			}
			i := slices.IndexFunc(covers, func(c cover) bool { return c.guard == guard })
			if i < 0 {
				i, covers = len(covers), append(covers, cover{guard: guard})
			}
			covers[i].atoms = append(covers[i].atoms, n)
		}
	}
	visit(schema, g.yes)
	return covers, ok && len(covers) <= maxConditionalCovers+1
}

// leftovers holds what the atoms do not evaluate to a schema.
func (g *graph) leftovers(of kind, atoms []*node, schema *node) *node {
	var names []string
	var patterns []*node
	start := 0
	for _, atom := range atoms {
		switch atom.op {
		case opMember:
			names = append(names, atom.name)
		case opMatching:
			patterns = append(patterns, atom.kids[1])
		case opItem:
			start = max(start, atom.count+1)
		case opContains:
			schema = g.or(atom.kids[0], schema)
		default:
			return g.yes
		}
	}
	if of == kindArray {
		return g.items(opItems, start, schema)
	}
	return g.others(schema, names, patterns)
}
