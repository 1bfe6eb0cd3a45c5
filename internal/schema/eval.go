package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/canon"
)

// An evaluator tells which formulas one value satisfies.
type evaluator struct {
	*solver
	value any
	kind  kind
	known map[*node]score // so that a shared formula is evaluated once
}

func (s *solver) evaluator(value any) *evaluator {
	return &evaluator{solver: s, value: value, kind: kindOf(value)}
}

// score evaluates one formula for one value.
func (s *solver) score(n *node, value any) score {
	return s.evaluator(value).eval(n)
}

func (e *evaluator) meets(c condition) truth {
	holds := e.eval(c.node).truth
	if c.negated {
		return holds.not()
	}
	return holds
}

func (e *evaluator) eval(n *node) score {
	if !e.spend(1) {
		return oneStep(maybe)
	}
	if n.isAtom() {
		return e.evalAtom(n)
	}
	if result, ok := e.known[n]; ok {
		return result
	}
	result := e.evalCompound(n)
	if e.known == nil {
		e.known = map[*node]score{}
	}
	e.known[n] = result
	return result
}

func (e *evaluator) evalCompound(n *node) score {
	switch n.op {
	case opAnd:
		all := oneStep(yes)
		for _, child := range n.children {
			all = all.and(e.eval(child))
		}
		return all
	case opOr:
		some := oneStep(no)
		for _, child := range n.children {
			some = some.or(e.eval(child))
		}
		return some
	case opNot:
		return e.eval(n.child()).not()
	case opOneOf: // Counting is cheaper than the expansion, and is what a validator does.
		var matches tally
		for _, child := range n.children {
			matches.add(e.eval(child))
		}
		return score{truth: min(matches.atLeast(1), matches.atMost(1)), cost: matches.cost}
	}
	return e.eval(n.expand())
}

func (e *evaluator) evalAtom(n *node) score {
	if !n.appliesTo.includes(e.kind) {
		return oneStep(yes)
	}
	holds := true // opListed and opDeclared ask nothing of a value that is given.
	switch n.op {
	case opType:
		holds = n.allowed.includes(e.kind)
	case opEnum:
		holds = n.valueKeys[scalarKey(e.value)]
	case opBound:
		holds = n.admits(ratOf(e.value.(json.Number)).Cmp(n.number))
	case opMultiple:
		holds = isMultiple(ratOf(e.value.(json.Number)), n.number)
	case opSize:
		holds = n.admits(cmp.Compare(sizeOf(e.value), n.count))
	case opRequired:
		_, holds = e.value.(map[string]any)[n.name]
	case opUnique:
		holds = e.areUnique(e.value.([]any))
	case opFormat, opOpaque, opFlaw:
		return oneStep(maybe)
	case opPattern:
		return oneStep(e.evalPattern(n, e.value.(string)))
	case opMember, opMatching, opOthers, opPropertyNames:
		return e.evalMembers(n, e.value.(map[string]any))
	case opItem, opItems:
		return e.evalItems(n, e.value.([]any))
	case opContains:
		return e.evalContains(n, e.value.([]any))
	}
	return oneStep(truthOf(holds))
}

// admits reports whether an opBound or opSize allows a value, given how that compares with the limit.
func (n *node) admits(order int) bool {
	switch {
	case order == 0:
		return !n.exclusive
	case n.upper:
		return order < 0
	}
	return order > 0
}

func sizeOf(value any) int {
	switch value := value.(type) {
	case string:
		return utf8.RuneCountInString(value)
	case []any:
		return len(value)
	}
	return len(value.(map[string]any))
}

func (s *solver) evalPattern(n *node, text string) truth {
	matched, err := n.regex.match(text)
	if err != nil { // The match timed out, which ends the whole search.
		s.steps = -1
		return maybe
	}
	return truthOf(matched)
}

func (s *solver) evalMembers(n *node, object map[string]any) score {
	all := oneStep(yes)
	switch n.op {
	case opMember:
		if value, present := object[n.name]; present {
			all = all.and(s.score(n.child(), value))
		}
	case opPropertyNames:
		for key := range object {
			all = all.and(s.score(n.child(), key))
		}
	default:
		for key, value := range object {
			if s.selects(n, key) {
				all = all.and(s.score(n.child(), value))
			}
		}
	}
	return all
}

// selects reports whether an opMatching or opOthers applies to a key.
func (s *solver) selects(n *node, key string) bool {
	matchesKey := func(pattern *node) bool { return s.score(pattern, key).truth == yes }
	if n.op == opMatching {
		return slices.ContainsFunc(n.keyPatterns(), matchesKey)
	}
	return !n.names[key] && !slices.ContainsFunc(n.keyPatterns(), matchesKey)
}

func (s *solver) evalItems(n *node, items []any) score {
	all := oneStep(yes)
	for i, item := range items {
		if n.coversIndex(i) {
			all = all.and(s.score(n.child(), item))
		}
	}
	return all
}

func (s *solver) evalContains(n *node, items []any) score {
	matches := tally{cost: 1}
	for _, item := range items {
		matches.add(s.score(n.child(), item))
	}
	if n.upper {
		return score{truth: matches.atMost(n.count), cost: matches.cost}
	}
	return score{truth: matches.atLeast(n.count), cost: matches.cost}
}

func (s *solver) areUnique(items []any) bool {
	s.spend(len(items))
	seen := map[string]bool{}
	for _, item := range items {
		text, _ := canon.Scroll(canon.Normalize(item))
		seen[string(text)] = true
	}
	return len(seen) == len(items)
}
