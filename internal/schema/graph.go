package schema

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A graph holds the nodes of the schemas that are compared, and builds new ones.
type graph struct {
	nodes     map[string]*node // by a key that spells all their fields
	patterns  map[string]*node // by source
	anything  *node            // holds for every value
	nothing   *node            // holds for none
	hasOpaque bool
	hasFlaw   bool
}

func newGraph() *graph {
	g := &graph{nodes: map[string]*node{}, patterns: map[string]*node{}}
	g.anything = g.intern(node{op: opAnd})
	g.nothing = g.intern(node{op: opOr})
	return g
}

// intern returns the one node that is like n, and adds it if it is new.
func (g *graph) intern(n node) *node {
	return g.internWith(n, "")
}

// internWith is intern for a node with a number, values or names, which detail must spell.
func (g *graph) internWith(n node, detail string) *node {
	key := make([]byte, 0, 64)
	key = append(key, byte(n.op), byte(n.appliesTo), byte(n.allowed))
	key = append(key, bit(n.upper), bit(n.exclusive), bit(n.marksEvaluated))
	key = appendNumber(key, n.count)
	key = appendNumber(key, n.index)
	for _, child := range n.children {
		key = appendNumber(key, child.id)
	}
	key = append(key, ';')
	key = append(key, n.name...)
	key = append(key, detail...)
	if known := g.nodes[string(key)]; known != nil {
		return known
	}
	added := n // Only this copy escapes to the heap, so a known node costs no allocation.
	added.id = len(g.nodes)
	g.nodes[string(key)] = &added
	return &added
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

func appendNumber(key []byte, number int) []byte {
	key = strconv.AppendInt(key, int64(number), 36)
	return append(key, ',')
}

// setKey spells a set of strings. The last part tells the empty set from the set of "".
func setKey[V any](set map[string]V) string {
	parts := append(sortedKeys(set), ".")
	return strings.Join(parts, "\xff")
}

func (g *graph) and(children ...*node) *node {
	return g.join(opAnd, g.anything, children)
}

func (g *graph) or(children ...*node) *node {
	return g.join(opOr, g.nothing, children)
}

// join leaves out the children that make no difference.
func (g *graph) join(op op, neutral *node, children []*node) *node {
	kept := slices.DeleteFunc(slices.Clone(children), func(child *node) bool { return child == neutral })
	if len(kept) == 1 {
		return kept[0]
	}
	return g.intern(node{op: op, children: kept})
}

func (g *graph) not(child *node) *node {
	return g.intern(node{op: opNot, children: []*node{child}})
}

func (g *graph) is(allowed kind) *node {
	return g.intern(node{op: opType, appliesTo: kindAny, allowed: allowed})
}

func (g *graph) bound(number *big.Rat, upper, exclusive bool) *node {
	n := node{op: opBound, appliesTo: kindNumber, number: number, upper: upper, exclusive: exclusive}
	return g.internWith(n, number.RatString())
}

func (g *graph) multipleOf(number *big.Rat) *node {
	return g.internWith(node{op: opMultiple, appliesTo: kindNumber, number: number}, number.RatString())
}

func (g *graph) minSize(of kind, count int) *node {
	return g.intern(node{op: opSize, appliesTo: of, count: count})
}

func (g *graph) maxSize(of kind, count int) *node {
	return g.intern(node{op: opSize, appliesTo: of, count: count, upper: true})
}

func (g *graph) format(name string) *node {
	appliesTo := kindString
	if formatSamples[name] == "" { // It may be a format of numbers, such as OpenAPI's int32.
		appliesTo |= kindNumber
	}
	return g.intern(node{op: opFormat, appliesTo: appliesTo, name: name})
}

func (g *graph) required(name string) *node {
	return g.intern(node{op: opRequired, appliesTo: kindObject, name: name})
}

func (g *graph) member(name string, schema *node) *node {
	return g.intern(node{op: opMember, appliesTo: kindObject, name: name, children: []*node{schema}})
}

func (g *graph) matchingMembers(schema, pattern *node) *node {
	return g.intern(node{op: opMatching, appliesTo: kindObject, children: []*node{schema, pattern}})
}

func (g *graph) otherMembers(schema *node, names []string, patterns []*node) *node {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	children := append([]*node{schema}, patterns...)
	return g.internWith(node{op: opOthers, appliesTo: kindObject, names: set, children: children}, setKey(set))
}

func (g *graph) propertyNames(schema *node) *node {
	return g.intern(node{op: opPropertyNames, appliesTo: kindObject, children: []*node{schema}})
}

func (g *graph) itemAt(index int, schema *node) *node {
	return g.intern(node{op: opItem, appliesTo: kindArray, index: index, children: []*node{schema}})
}

func (g *graph) itemsFrom(index int, schema *node) *node {
	return g.intern(node{op: opItems, appliesTo: kindArray, index: index, children: []*node{schema}})
}

// opaque stands for a schema whose meaning is not known. Two with one identity
// mean the same, so they still cancel.
func (g *graph) opaque(why, identity string) *node {
	g.hasOpaque = true
	return g.internWith(node{op: opOpaque, appliesTo: kindAny, name: why}, "\xff"+identity)
}

// flaw is opaque for a keyword that cannot be read. Two with one identity are one
// node, which keeps the reason of the first.
func (g *graph) flaw(keyword, why, identity string) *node {
	n := node{op: opFlaw, appliesTo: kindAny}
	if keyword == "pattern" {
		n.appliesTo = kindString
	}
	n.mayDeclare = keyword == "$ref" || keywords[keyword].role > Constraint
	flaw := g.internWith(n, identity)
	flaw.name = cmp.Or(flaw.name, why)
	g.hasFlaw = true
	return flaw
}

func (g *graph) ifThenElse(test, then, otherwise *node) *node {
	expand := func() *node {
		return g.or(g.and(test, then), g.and(g.not(test), otherwise))
	}
	return g.intern(node{op: opIf, children: []*node{test, then, otherwise}, makeExpansion: expand})
}

func (g *graph) oneOf(branches []*node) *node {
	if len(branches) == 1 || areDisjointEnums(branches) {
		return g.or(branches...)
	}
	expand := func() *node { return g.spellOneOf(branches) }
	return g.intern(node{op: opOneOf, children: branches, makeExpansion: expand})
}
