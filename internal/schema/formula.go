package schema

import (
	"cmp"
	"math/big"
	"slices"
)

// An op says what a node asks of a value. The comments name the fields of the
// node that each one uses.
type op uint8

const (
	// Connectives.
	opAnd op = iota // every child holds
	opOr            // some child holds
	opNot           // the child fails

	// Shorthands. Each stands for another formula, which expand gives.
	opRef         // a reference that closes a cycle
	opOneOf       // exactly one child holds
	opIf          // the children are the condition, then and else
	opConstant    // an array or object in const or enum, which the child spells out
	opUnevaluated // the children are the rest of the schema, and what its leftovers must satisfy

	// Atoms. Each holds for every value outside the kinds that it applies to.
	opType          // the value is of an allowed kind
	opEnum          // the value is one of values, which are all scalars
	opBound         // the number is at least, or at most, number
	opMultiple      // the number is a multiple of number
	opSize          // the string, array or object has at least, or at most, count parts
	opPattern       // the string matches regex
	opFormat        // the value is in the format name, which only some validators enforce
	opOpaque        // the meaning is not known, and name says why
	opFlaw          // a keyword cannot be read, and name says why
	opRequired      // the object has the member name
	opMember        // the member name, if present, satisfies the child
	opMatching      // members whose key matches the second child satisfy the first
	opOthers        // members not in names, whose key matches no later child, satisfy the first
	opPropertyNames // every key satisfies the child
	opListed        // always holds, and marks a schema that lists properties
	opItem          // the item at index, if present, satisfies the child
	opItems         // the items from index on satisfy the child
	opContains      // at least, or at most, count items satisfy the child
	opUnique        // no two items are equal
	opDeclared      // the value has only members that the children declare
)

// A node is a schema as a formula. Equal formulas are one node, so what two
// schemas share cancels without being looked into.
type node struct {
	id        int // in the order of creation
	op        op
	children  []*node
	appliesTo kind

	allowed        kind
	upper          bool // the bound or the count is "at most", not "at least"
	exclusive      bool // the bound itself is not allowed
	marksEvaluated bool // unevaluatedItems skips the items that satisfy this opContains
	mayDeclare     bool // this opFlaw stands for a keyword that could declare members
	name           string
	count          int
	index          int
	number         *big.Rat
	values         []any
	valueKeys      map[string]bool // the scalarKey of each of values
	names          map[string]bool
	regex          *regex

	// These are worked out on first use.
	makeExpansion func() *node
	expansion     *node
	scope         *scope
}

func (n *node) isShorthand() bool {
	return opRef <= n.op && n.op <= opUnevaluated
}

func (n *node) isAtom() bool {
	return n.op >= opType
}

// child returns the first child, which for most ops is the only one.
func (n *node) child() *node {
	return n.children[0]
}

// keyPatterns returns the patterns by which an opMatching or opOthers selects members.
func (n *node) keyPatterns() []*node {
	return n.children[1:]
}

// coversIndex reports whether an opItem or opItems applies to an index.
func (n *node) coversIndex(index int) bool {
	if n.op == opItems {
		return index >= n.index
	}
	return index == n.index
}

// expand returns the formula that a shorthand stands for.
func (n *node) expand() *node {
	if n.expansion == nil {
		n.expansion = n.makeExpansion()
	}
	return n.expansion
}

// sortedSet returns each of the nodes once, in the order of creation.
func sortedSet(nodes []*node) []*node {
	sorted := slices.Clone(nodes)
	slices.SortFunc(sorted, func(a, b *node) int { return cmp.Compare(a.id, b.id) })
	return slices.Compact(sorted)
}
