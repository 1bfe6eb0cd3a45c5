package schema

import "slices"

// A demand is what a formula plainly asks of every value, as far as that tells the cases of a union apart.
type demand struct {
	kinds kind
	tags  map[string]*node // the opEnum of each member that has one
}

func demandOf(formula *node) demand {
	d := demand{kinds: kindAny, tags: map[string]*node{}}
	for _, atom := range conjuncts(formula) {
		switch atom.op {
		case opType:
			d.kinds &= atom.allowed
		case opMember:
			for _, inner := range conjuncts(atom.child()) {
				if inner.op == opEnum {
					d.tags[atom.name] = inner
				}
			}
		}
	}
	return d
}

// maxConjuncts bounds the work on one formula. To overlook a conjunct is safe, since it only hides a tag.
const maxConjuncts = 1_000

// conjuncts returns formulas that must all hold where this one does.
func conjuncts(formula *node) []*node {
	parts := []*node{formula}
	for i := 0; i < len(parts) && len(parts) < maxConjuncts; i++ {
		switch parts[i].op {
		case opAnd:
			parts = append(parts, parts[i].children...)
		case opRef:
			parts = append(parts, parts[i].expand())
		}
	}
	return parts
}

// spellOneOf returns the formula that a oneOf stands for. Cases with different
// tags cannot both hold for an object that has the tag, so there they need not be
// held against each other. That keeps the work on a wide union small.
func (g *graph) spellOneOf(branches []*node) *node {
	var cases, nonObjects []*node // A branch may be in both.
	var demands []demand
	for _, branch := range branches {
		d := demandOf(branch)
		if d.kinds.includes(kindObject) {
			cases = append(cases, branch)
			demands = append(demands, d)
		}
		if d.kinds != kindObject {
			nonObjects = append(nonObjects, branch)
		}
	}
	tag, distinct := bestTag(demands)
	if distinct < 2 {
		return g.exactlyOne(branches)
	}

	uses := tagUses(demands)[tag]
	var tagged, others []*node
	for i, d := range demands {
		if uses.setApart(d.tags[tag]) {
			tagged = append(tagged, cases[i])
		} else {
			others = append(others, cases[i])
		}
	}
	withTag := g.exactlyOne(append(others, g.or(tagged...)))
	forObjects := g.ifThenElse(g.required(tag), withTag, g.exactlyOne(cases))
	return g.ifThenElse(g.is(kindObject), forObjects, g.exactlyOne(nonObjects))
}

// exactlyOne says that some branch holds, and none holds together with a later one.
func (g *graph) exactlyOne(branches []*node) *node {
	if len(branches) == 1 {
		return branches[0]
	}
	later := g.nothing
	var overlaps []*node
	for _, branch := range slices.Backward(branches) {
		overlaps = append(overlaps, g.and(branch, later))
		later = g.or(branch, later)
	}
	return g.and(g.or(branches...), g.not(g.or(overlaps...)))
}

// bestTag returns the member that sets the most cases apart, and how many those are.
func bestTag(demands []demand) (tag string, distinct int) {
	uses := tagUses(demands)
	counts := map[string]int{}
	for _, d := range demands {
		for name, enum := range d.tags {
			if uses[name].setApart(enum) {
				counts[name]++
			}
		}
	}
	for _, name := range sortedKeys(counts) {
		if counts[name] > distinct {
			tag = name
			distinct = counts[name]
		}
	}
	return tag, distinct
}

// valueUses counts the cases that allow each value of one member, by scalarKey.
type valueUses map[string]int

func tagUses(demands []demand) map[string]valueUses {
	uses := map[string]valueUses{}
	for _, d := range demands {
		for name, enum := range d.tags {
			if uses[name] == nil {
				uses[name] = valueUses{}
			}
			for key := range enum.valueKeys {
				uses[name][key]++
			}
		}
	}
	return uses
}

// setApart reports whether a case has an enum, and no other case's enum has any of its values.
func (u valueUses) setApart(enum *node) bool {
	if enum == nil {
		return false
	}
	for key := range enum.valueKeys {
		if u[key] > 1 {
			return false
		}
	}
	return true
}
