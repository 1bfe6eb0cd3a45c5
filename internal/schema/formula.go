package schema

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A kind is a set of JSON types. Numbers are split so that the kinds are disjoint.
type kind uint8

const (
	kindString kind = 1 << iota
	kindInteger
	kindBoolean
	kindNull
	kindFraction
	kindArray
	kindObject

	kindNumber = kindInteger | kindFraction
	kindAny    = kindObject<<1 - 1
)

var kindsByType = map[any]kind{
	"string": kindString, "integer": kindInteger, "number": kindNumber, "boolean": kindBoolean,
	"null": kindNull, "array": kindArray, "object": kindObject,
}

func kindOf(v any) kind {
	switch v := v.(type) {
	case string:
		return kindString
	case bool:
		return kindBoolean
	case json.Number:
		if ratOf(v).IsInt() {
			return kindInteger
		}
		return kindFraction
	case []any:
		return kindArray
	case map[string]any:
		return kindObject
	}
	return kindNull
}

type op uint8

const (
	opAnd op = iota
	opOr
	opNot

	// These stand for another formula, which unfold gives.
	opRef         // a reference that closes a cycle
	opOne         // exactly one kid holds
	opIf          // kids: condition, then, else
	opLiteral     // an array or object in const or enum
	opUnevaluated // kids: the rest of the schema, and what the leftovers must satisfy

	// Atoms. Each holds for every value outside its kinds.
	opType     // the value is one of allowed
	opEnum     // the value is one of values, all scalars
	opBound    // the number is at least, or at most, number
	opMultiple // the number is a multiple of number
	opSize     // the string, array or object has at least, or at most, count parts
	opPattern  // the string matches regex
	opFormat   // name is asserted by some validators only
	opOpaque   // its meaning is not known
	opRequired // the object has the member name
	opMember   // the member name, if present, satisfies the kid
	opMatching // members whose key satisfies the second kid satisfy the first
	opOthers   // members not in names, whose key satisfies no later kid, satisfy the first
	opNames    // every key satisfies the kid
	opListed   // always holds: it marks a schema that lists properties
	opItem     // the item at index count, if present, satisfies the kid
	opItems    // the items from index count on satisfy the kid
	opContains // at least, or at most, count items satisfy the kid
	opUnique   // no two items are equal
	opDeclared // the value has only members that the kids declare
)

// A node is a schema as a formula. Equal formulas are one node, so what two
// schemas share cancels without being looked into.
type node struct {
	id    int
	op    op
	kids  []*node
	kinds kind

	name          string
	count         int
	number        *big.Rat
	upper, strict bool
	allowed       kind
	values        []any
	names         map[string]bool // also the keys of values
	regex         *regex

	expand   func() *node
	expanded *node
	scope    *scope
}

func (n *node) unfold() *node {
	if n.expanded == nil {
		n.expanded = n.expand()
	}
	return n.expanded
}

func (n *node) folded() bool { return opRef <= n.op && n.op <= opUnevaluated }

// A graph holds the nodes of the schemas that are compared.
type graph struct {
	nodes     map[string]*node
	patterns  map[string]*node
	yes, no   *node
	hasOpaque bool
}

func newGraph() *graph {
	g := &graph{nodes: map[string]*node{}, patterns: map[string]*node{}}
	g.yes, g.no = g.intern(node{op: opAnd}, ""), g.intern(node{op: opOr}, "")
	return g
}

// intern returns the one node like n. detail spells n's remaining fields.
func (g *graph) intern(n node, detail string) *node {
	key := append(make([]byte, 0, 64), byte(n.op), byte(n.kinds), byte(n.allowed))
	key = strconv.AppendInt(strconv.AppendBool(strconv.AppendBool(key, n.upper), n.strict), int64(n.count), 36)
	for _, kid := range n.kids {
		key = strconv.AppendInt(append(key, ','), int64(kid.id), 36)
	}
	key = append(append(append(key, ';'), n.name...), detail...)
	if known := g.nodes[string(key)]; known != nil {
		return known
	}
	added := n
	added.id = len(g.nodes)
	g.nodes[string(key)] = &added
	return &added
}

func (g *graph) and(kids ...*node) *node { return g.join(opAnd, g.yes, kids) }

func (g *graph) or(kids ...*node) *node { return g.join(opOr, g.no, kids) }

func (g *graph) join(op op, neutral *node, kids []*node) *node {
	if kids = slices.DeleteFunc(slices.Clone(kids), func(kid *node) bool { return kid == neutral }); len(kids) == 1 {
		return kids[0]
	}
	return g.intern(node{op: op, kids: kids}, "")
}

func (g *graph) not(kid *node) *node { return g.intern(node{op: opNot, kids: []*node{kid}}, "") }

func (g *graph) is(allowed kind) *node {
	return g.intern(node{op: opType, kinds: kindAny, allowed: allowed}, "")
}

func (g *graph) size(of kind, count int, upper bool) *node {
	return g.intern(node{op: opSize, kinds: of, count: count, upper: upper}, "")
}

func (g *graph) required(name string) *node {
	return g.intern(node{op: opRequired, kinds: kindObject, name: name}, "")
}

func (g *graph) member(name string, value *node) *node {
	return g.intern(node{op: opMember, kinds: kindObject, name: name, kids: []*node{value}}, "")
}

func (g *graph) others(value *node, names []string, patterns []*node) *node {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return g.intern(node{op: opOthers, kinds: kindObject, names: set, kids: append([]*node{value}, patterns...)}, setKey(set))
}

// items builds an opItem or an opItems.
func (g *graph) items(op op, index int, value *node) *node {
	return g.intern(node{op: op, kinds: kindArray, count: index, kids: []*node{value}}, "")
}

func (g *graph) ifThenElse(condition, then, otherwise *node) *node {
	return g.intern(node{op: opIf, kids: []*node{condition, then, otherwise}, expand: func() *node {
		return g.or(g.and(condition, then), g.and(g.not(condition), otherwise))
	}}, "")
}

func (g *graph) one(kids []*node) *node {
	if len(kids) == 1 || disjointEnums(kids) {
		return g.or(kids...)
	}
	return g.intern(node{op: opOne, kids: kids, expand: func() *node {
		later := g.no
		var overlaps []*node
		for _, kid := range slices.Backward(kids) {
			overlaps = append(overlaps, g.and(kid, later))
			later = g.or(kid, later)
		}
		return g.and(g.or(kids...), g.not(g.or(overlaps...)))
	}}, "")
}

// disjointEnums spots the oneOf that only gives each value a title.
func disjointEnums(kids []*node) bool {
	seen := map[string]bool{}
	for _, kid := range kids {
		if i := slices.IndexFunc(kid.kids, func(n *node) bool { return n.op == opEnum }); i >= 0 && kid.op == opAnd {
			kid = kid.kids[i]
		}
		if kid.op != opEnum {
			return false
		}
		for key := range kid.names {
			if seen[key] {
				return false
			}
			seen[key] = true
		}
	}
	return true
}

// enum spells arrays and objects out, so that the solver compares only scalars.
func (g *graph) enum(values ...any) *node {
	scalars := node{op: opEnum, kinds: kindAny, names: map[string]bool{}}
	var compounds []*node
	for _, v := range values {
		var parts []*node
		switch v := v.(type) {
		case []any:
			parts = []*node{g.is(kindArray), g.size(kindArray, len(v), false), g.size(kindArray, len(v), true)}
			for i, item := range v {
				parts = append(parts, g.items(opItem, i, g.enum(item)))
			}
		case map[string]any:
			parts = []*node{g.is(kindObject), g.size(kindObject, len(v), true)}
			for _, key := range sortedKeys(v) {
				parts = append(parts, g.required(key), g.member(key, g.enum(v[key])))
			}
		default:
			scalars.values, scalars.names[scalarKey(v)] = append(scalars.values, v), true
			continue
		}
		spelled := g.and(parts...)
		compounds = append(compounds, g.intern(node{op: opLiteral, kids: []*node{spelled}, expanded: spelled}, ""))
	}
	return g.or(append(compounds, g.intern(scalars, setKey(scalars.names)))...)
}

func scalarKey(v any) string {
	switch v := v.(type) {
	case string:
		return `"` + v
	case json.Number:
		return ratOf(v).RatString()
	case bool:
		return strconv.FormatBool(v)
	case nil:
		return "null"
	}
	return "" // in no enum
}

func setKey(set map[string]bool) string { return strings.Join(append(sortedKeys(set), "."), "\xff") }
