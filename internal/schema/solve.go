package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

const maxValueDepth = 100

// A literal asks that a node hold, or that it fail.
type literal struct {
	*node
	negated bool
}

func must(n *node) literal    { return literal{n, false} }
func mustNot(n *node) literal { return literal{n, true} }

// A status says how a search ended. Of alternatives, the greatest counts; of
// the parts of one value, the least.
type status int8

const (
	none    status = iota // proven: there is no such value
	unsure                // neither found nor ruled out
	guessed               // the value fits, but for something that only a validator can tell
	found
)

type outcome struct {
	status status
	value  any
	reason string // why it is not found or none
}

func unsureBecause(reason string) outcome { return outcome{status: unsure, reason: reason} }

var (
	tooCostly = unsureBecause("the schemas are too costly to compare")
	tooLarge  = unsureBecause("a value that tells the schemas apart would be too large to show")
)

func (o outcome) orElse(other outcome) outcome {
	if other.status > o.status {
		return other
	}
	return o
}

// with makes o depend on one of its parts.
func (o outcome) with(part outcome) outcome {
	if part.status < o.status {
		o.status, o.reason = part.status, part.reason
	}
	return o
}

// A solver finds a value that satisfies a set of literals, or proves that
// there is none.
type solver struct {
	*graph
	steps int
	depth int

	results map[string]outcome
	open    map[string]bool // the goals under way, and whether a part relied on each failing
	settled []string        // the keys of results, oldest first
}

func (s *solver) spend(steps int) bool {
	s.steps -= steps
	return s.steps >= 0
}

// The simplest values come first.
var kindsInOrder = []kind{kindString, kindInteger, kindBoolean, kindNull, kindFraction, kindArray, kindObject}

func (s *solver) solve(goal ...literal) outcome {
	key := goalKey(goal)
	if result, ok := s.results[key]; ok {
		return result
	}
	if _, underWay := s.open[key]; underWay {
		// The smallest solution has no solution inside it.
		s.open[key] = true
		return outcome{status: none}
	}
	if s.depth >= maxValueDepth || !s.spend(len(goal)) {
		return tooCostly
	}
	s.open[key] = false
	s.depth++
	mark := len(s.settled)

	result := outcome{status: none}
	for _, k := range kindsInOrder {
		t := tableau{solver: s, kind: k, stated: map[*node]bool{}}
		if result = result.orElse(t.try(goal)); result.status == found {
			break
		}
	}

	if s.open[key] && result.status != none { // what relied on its failing is void
		for _, stale := range s.settled[mark:] {
			if s.results[stale].status != found {
				delete(s.results, stale)
			}
		}
	}
	s.depth--
	delete(s.open, key)
	if s.steps < 0 {
		return tooCostly
	}
	s.results[key], s.settled = result, append(s.settled, key)
	return result
}

func goalKey(goal []literal) string {
	ids := make([]int, len(goal))
	for i, l := range goal {
		if ids[i] = 2 * l.id; l.negated {
			ids[i]++
		}
	}
	slices.Sort(ids)
	var key []byte
	for _, id := range slices.Compact(ids) {
		key = append(strconv.AppendInt(key, int64(id), 36), ',')
	}
	return string(key)
}

// A tableau searches among the values of one kind. It builds a value from the
// atoms so far, and branches only on a choice that this value gets wrong.
type tableau struct {
	*solver
	kind    kind
	stated  map[*node]bool // to whether it is negated
	trail   []*node
	atoms   []literal
	choices []literal // each holds if one of its kids does
}

// try adds literals, searches, and takes them back.
func (t *tableau) try(literals []literal) outcome {
	trail, atoms, choices := len(t.trail), t.atoms, t.choices
	defer func() {
		for _, n := range t.trail[trail:] {
			delete(t.stated, n)
		}
		t.trail, t.atoms, t.choices = t.trail[:trail], atoms, choices
	}()
	for _, l := range literals {
		if !t.state(l) {
			return outcome{status: none}
		}
	}
	return t.search()
}

// state reports false if the literal contradicts the kind or an earlier one.
func (t *tableau) state(l literal) bool {
	if negated, known := t.stated[l.node]; known {
		return negated == l.negated
	}
	t.spend(1)
	t.stated[l.node], t.trail = l.negated, append(t.trail, l.node)
	switch {
	case l.op == opNot:
		return t.state(literal{l.kids[0], !l.negated})
	case l.folded():
		return t.state(literal{l.unfold(), l.negated})
	case l.op == opAnd && !l.negated, l.op == opOr && l.negated:
		return !slices.ContainsFunc(l.kids, func(kid *node) bool { return !t.state(literal{kid, l.negated}) })
	case l.op == opAnd, l.op == opOr:
		t.choices = append(t.choices, l)
		return len(l.kids) > 0
	case l.op == opType:
		return (l.allowed&t.kind == 0) == l.negated
	case l.kinds&t.kind == 0, l.op == opListed:
		return !l.negated
	case l.op == opEnum && t.kind >= kindArray:
		return l.negated
	}
	t.atoms = append(t.atoms, l)
	return true
}

func (t *tableau) search() outcome {
	if !t.spend(len(t.atoms) + len(t.choices)) {
		return tooCostly
	}
	candidate := t.build()
	if candidate.status == none {
		return candidate
	}
	next := t.unmet(candidate)
	if next < 0 {
		return candidate
	}
	choice := t.choices[next]
	t.choices = slices.Delete(slices.Clone(t.choices), next, next+1)
	result := outcome{status: none}
	for _, kid := range slices.Compact(slices.Clone(choice.kids)) {
		if result = result.orElse(t.try([]literal{{kid, choice.negated}})); result.status == found || t.steps < 0 {
			break
		}
	}
	return result
}

// unmet picks the choice to branch on, or returns -1. Of those that the
// candidate fails, the one with the fewest ways left prunes most.
func (t *tableau) unmet(candidate outcome) int {
	value := t.subject(candidate.value)
	best, bestRank := -1, [2]int{}
	for i, choice := range t.choices {
		truth := isMaybe
		if candidate.status >= guessed {
			truth = value.satisfies(choice)
		}
		ways := 0
		for _, kid := range choice.kids {
			if negated, known := t.stated[kid]; !known {
				ways++
			} else if negated == choice.negated {
				truth = isTrue
			}
		}
		if ways == 0 && truth != isTrue {
			return i
		}
		if rank := [2]int{int(truth), ways}; truth != isTrue && (best < 0 || slices.Compare(rank[:], bestRank[:]) < 0) {
			best, bestRank = i, rank
		}
	}
	return best
}

// build finds a value for the atoms alone.
func (t *tableau) build() (result outcome) {
	finite := slices.IndexFunc(t.atoms, func(l literal) bool { return l.op == opEnum && !l.negated })
	switch {
	case finite >= 0:
		result = t.pick(t.atoms[finite].values)
	case t.kind == kindNull:
		result = t.pick([]any{nil})
	case t.kind == kindBoolean:
		result = t.pick([]any{false, true})
	case t.kind == kindString:
		result = t.buildString()
	case t.kind == kindArray:
		result = t.buildArray()
	case t.kind == kindObject:
		result = t.buildObject()
	default:
		result = t.buildNumber()
	}
	for _, l := range t.atoms {
		if l.op == opOpaque {
			result = result.with(outcome{status: guessed, reason: l.name})
		} else if l.op == opFormat && l.negated {
			result = result.with(unsureBecause(fmt.Sprintf("only some validators enforce the format %.60q", l.name)))
		}
	}
	return result
}

func (t *tableau) pick(values []any) outcome {
	for _, value := range values {
		if kindOf(value) == t.kind && t.fits(value) {
			return outcome{status: found, value: value}
		}
	}
	return outcome{status: none}
}

// fits reports whether a scalar satisfies the atoms that can be decided.
func (t *tableau) fits(value any) bool {
	v := t.subject(value)
	return !slices.ContainsFunc(t.atoms, func(l literal) bool { return v.satisfies(l) == isFalse })
}

// A span is a range of counts.
type span struct{ least, most int }

// narrow applies an opSize or opContains.
func (s span) narrow(l literal) span {
	switch {
	case l.upper && l.negated:
		s.least = max(s.least, l.count+1)
	case l.upper:
		s.most = min(s.most, l.count)
	case l.negated:
		s.most = min(s.most, l.count-1)
	default:
		s.least = max(s.least, l.count)
	}
	return s
}

func (t *tableau) sizes() span {
	sizes := span{0, unbounded}
	for _, l := range t.atoms {
		if l.op == opSize {
			sizes = sizes.narrow(l)
		}
	}
	return sizes
}

func byID(a, b *node) int { return cmp.Compare(a.id, b.id) }
