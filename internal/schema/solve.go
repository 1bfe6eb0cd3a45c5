package schema

import "slices"

const maxValueDepth = 100

// A condition asks that a formula hold, or that it fail. A goal is a list of
// conditions that one value must all meet.
type condition struct {
	*node
	negated bool
}

func must(n *node) condition {
	return condition{node: n}
}

func mustNot(n *node) condition {
	return condition{node: n, negated: true}
}

// on asks of another formula what c asks of its own.
func (c condition) on(n *node) condition {
	return condition{node: n, negated: c.negated}
}

// plus returns a longer goal, and leaves the given one as it is.
func plus(goal []condition, more ...condition) []condition {
	return slices.Concat(goal, more)
}

// A solver finds a value that meets a goal, or proves that there is none. The
// members and items of that value are goals of their own.
type solver struct {
	*graph
	steps int // how much work is left

	// A goal is named by its goalKey in these.
	results  map[string]outcome
	answered []string        // the keys of results, oldest first
	underWay map[string]bool // for each, whether a part has assumed that it is impossible
}

func newSolver() *solver {
	return &solver{graph: newGraph(), results: map[string]outcome{}, underWay: map[string]bool{}}
}

// spend counts work, and reports whether it was within the limit. A caller may
// ignore that, since solve discards whatever was worked out past the limit.
func (s *solver) spend(steps int) bool {
	s.steps -= steps
	return !s.exhausted()
}

func (s *solver) exhausted() bool {
	return s.steps < 0
}

func (s *solver) solve(goal []condition) outcome {
	key := goalKey(goal)
	if result, ok := s.results[key]; ok {
		return result
	}
	if _, ok := s.underWay[key]; ok {
		// A recursive schema has led back to this goal. If the goal has a solution, the
		// smallest one has no other inside it, so this way need not be followed.
		s.underWay[key] = true
		return noValue
	}
	if len(s.underWay) >= maxValueDepth {
		return tooCostly
	}
	if !s.spend(len(goal)) {
		return tooCostly
	}

	answeredBefore := len(s.answered)
	s.underWay[key] = false
	result := s.searchEachKind(goal)
	assumedImpossible := s.underWay[key]
	delete(s.underWay, key)

	if assumedImpossible && result.status != impossible {
		s.forgetFailures(s.answered[answeredBefore:])
	}
	if s.exhausted() {
		return tooCostly
	}
	s.results[key] = result
	s.answered = append(s.answered, key)
	return result
}

// The simplest values come first, since they make the clearest witnesses.
var kindsInOrder = []kind{kindString, kindInteger, kindBoolean, kindNull, kindFraction, kindArray, kindObject}

func (s *solver) searchEachKind(goal []condition) outcome {
	best := noValue
	isFiller := !slices.ContainsFunc(goal, func(c condition) bool { return c.negated })
	for _, k := range kindsInOrder {
		ofKind := search{solver: s, kind: k, isFiller: isFiller, assumed: map[*node]condition{}}
		best = best.orElse(ofKind.try(goal))
		if best.status == found {
			break
		}
	}
	return best
}

// forgetFailures drops the results that may rest on an assumption which proved wrong.
func (s *solver) forgetFailures(keys []string) {
	for _, key := range keys {
		if s.results[key].status != found {
			delete(s.results, key)
		}
	}
}

// goalKey is the same for goals that have the same conditions, in any order.
func goalKey(goal []condition) string {
	ids := make([]int, len(goal))
	for i, c := range goal {
		ids[i] = 2 * c.id
		if c.negated {
			ids[i]++
		}
	}
	slices.Sort(ids)
	var key []byte
	for _, id := range slices.Compact(ids) {
		key = appendNumber(key, id)
	}
	return string(key)
}
