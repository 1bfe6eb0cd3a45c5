package schema

import "slices"

// A choice with more ways than this is worth some work before they are tried one by one.
const wideChoice = 8

// A search looks for a value of one kind. It takes a goal apart into atoms,
// which must all be met, and choices, which can each be met in several ways.
// It builds a value from the atoms alone, and branches only on a choice that
// this value gets wrong. Logicians call this a tableau.
type search struct {
	*solver
	kind    kind
	assumed map[*node]condition // every condition on the current branch
	history []*node             // the keys of assumed, oldest first
	atoms   []condition
	choices []condition // an opOr, or a negated opAnd

	// isFiller is set where the value need not fail any schema, as for a member that a witness must merely have.
	isFiller bool
}

// try searches with further conditions, and then takes them back.
func (s *search) try(conditions []condition) outcome {
	before := *s
	result := noValue
	if s.assumeAll(conditions) {
		result = s.run()
	}
	for _, n := range s.history[len(before.history):] {
		delete(s.assumed, n)
	}
	s.history = s.history[:len(before.history)]
	s.atoms = before.atoms
	s.choices = before.choices
	return result
}

func (s *search) assumeAll(conditions []condition) bool {
	for _, c := range conditions {
		if !s.assume(c) {
			return false
		}
	}
	return true
}

// assume takes a condition apart. It reports false if that contradicts the kind
// or an earlier condition.
func (s *search) assume(c condition) bool {
	if earlier, known := s.assumed[c.node]; known {
		return earlier == c
	}
	s.spend(1)
	s.assumed[c.node] = c
	s.history = append(s.history, c.node)

	switch {
	case c.isAtom():
		return s.assumeAtom(c)
	case c.isShorthand():
		return s.assume(c.on(c.expand()))
	case c.op == opNot:
		return s.assume(condition{node: c.child(), negated: !c.negated})
	case c.isChoice():
		s.choices = append(s.choices, c)
		return len(c.children) > 0
	}
	for _, child := range c.children {
		if !s.assume(c.on(child)) {
			return false
		}
	}
	return true
}

// isChoice reports whether one child is enough to meet the condition.
func (c condition) isChoice() bool {
	if c.negated {
		return c.op == opAnd
	}
	return c.op == opOr
}

// assumeAtom decides at once the atoms that depend on the kind alone, and keeps the others.
func (s *search) assumeAtom(c condition) bool {
	var holds bool
	switch {
	case c.op == opType:
		holds = c.allowed.includes(s.kind)
	case c.op == opListed || !c.appliesTo.includes(s.kind):
		holds = true
	case c.op == opEnum && (s.kind == kindArray || s.kind == kindObject):
		holds = false // An opEnum has only scalars.
	default:
		s.atoms = append(s.atoms, c)
		return true
	}
	return holds != c.negated
}

// run searches under the conditions that are assumed.
func (s *search) run() outcome {
	if !s.spend(len(s.atoms) + len(s.choices)) {
		return tooCostly
	}
	candidate := s.build()
	if candidate.status == impossible { // No choice can help, since each only adds atoms.
		return candidate
	}
	i, unmet := s.unmetChoice(candidate)
	if !unmet {
		return candidate
	}
	choice := s.choices[i]
	if ways, _ := s.waysLeft(choice); ways <= wideChoice {
		s.choices = slices.Concat(s.choices[:i], s.choices[i+1:])
		return s.branch(choice.ways())
	}
	if forced := s.forcedWays(); len(forced) > 0 {
		return s.try(forced)
	}
	s.choices = slices.Concat(s.choices[:i], s.choices[i+1:])
	return s.branch(s.withoutUnbreakableMembers(choice.ways()))
}

// ways returns the conditions of which a choice needs one.
func (c condition) ways() []condition {
	ways := make([]condition, len(c.children))
	for i, child := range c.children {
		ways[i] = c.on(child)
	}
	return slices.Compact(ways)
}

// forcedWays returns the last way of each choice that has only one left.
func (s *search) forcedWays() []condition {
	var forced []condition
	for _, choice := range s.choices {
		if ways, taken := s.waysLeft(choice); ways != 1 || taken {
			continue
		}
		for _, way := range choice.ways() {
			if _, known := s.assumed[way.node]; !known {
				forced = append(forced, way)
			}
		}
	}
	return forced
}

// withoutUnbreakableMembers drops the ways in which a member would have to fail a
// schema that it cannot fail. That spares building the whole object for each of many members.
func (s *search) withoutUnbreakableMembers(ways []condition) []condition {
	if s.kind != kindObject || !s.spend(len(s.atoms)) {
		return ways
	}
	plan := s.planObject()
	return slices.DeleteFunc(ways, func(way condition) bool {
		if _, known := s.assumed[way.node]; known || way.op != opMember || !way.negated {
			return false
		}
		return plan.memberValue(way.name, []condition{way.on(way.child())}).status == impossible
	})
}

// branch tries each way to meet a choice. It is impossible only if they all are.
func (s *search) branch(ways []condition) outcome {
	best := noValue
	for _, way := range ways {
		best = best.orElse(s.try([]condition{way}))
		if best.status == found || s.exhausted() {
			break
		}
	}
	return best
}

// unmetChoice picks the choice to branch on. One that the candidate surely
// fails comes first, and then the one with the fewest ways left, which prunes most.
func (s *search) unmetChoice(candidate outcome) (index int, unmet bool) {
	value := s.evaluator(candidate.value)
	bestTruth := yes
	bestWays := 0
	for i, choice := range s.choices {
		met := maybe
		if candidate.hasValue() {
			met = value.meets(choice)
		}
		ways, taken := s.waysLeft(choice)
		if met == yes || taken {
			continue
		}
		if ways == 0 {
			return i, true
		}
		if met < bestTruth || (met == bestTruth && ways < bestWays) {
			index = i
			bestTruth = met
			bestWays = ways
		}
	}
	return index, bestTruth != yes
}

// waysLeft counts the undecided children of a choice, and reports whether an
// assumed condition meets it already.
func (s *search) waysLeft(choice condition) (ways int, taken bool) {
	for _, child := range choice.children {
		earlier, known := s.assumed[child]
		if !known {
			ways++
		} else if earlier == choice.on(child) {
			taken = true
		}
	}
	return ways, taken
}
