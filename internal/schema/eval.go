package schema

import (
	"encoding/json"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/canon"
)

// A truth is ordered so that "and" is min and "or" is max.
type truth int8

const (
	isFalse truth = iota
	isMaybe
	isTrue
)

func truthOf(holds bool) truth {
	if holds {
		return isTrue
	}
	return isFalse
}

// A score is a truth, with the steps that a validator, which remembers nothing,
// would take to reach it.
type score struct {
	truth truth
	cost  float64
}

func (a score) and(b score) score { return score{min(a.truth, b.truth), a.cost + b.cost} }
func (a score) or(b score) score  { return score{max(a.truth, b.truth), a.cost + b.cost} }
func (a score) not() score        { return score{isTrue - a.truth, a.cost} }

// A subject is a value under evaluation.
type subject struct {
	*solver
	value any
	kind  kind
	known map[*node]score
}

func (s *solver) subject(value any) *subject {
	return &subject{solver: s, value: value, kind: kindOf(value)}
}

func (s *solver) holds(n *node, value any) truth { return s.subject(value).eval(n).truth }

func (v *subject) satisfies(l literal) truth {
	if l.negated {
		return v.eval(l.node).not().truth
	}
	return v.eval(l.node).truth
}

func (v *subject) eval(n *node) score {
	if !v.spend(1) {
		return score{isMaybe, 1}
	}
	if n.op > opUnevaluated {
		if n.kinds&v.kind == 0 {
			return score{isTrue, 1}
		}
		return v.atom(n)
	}
	result, ok := v.known[n]
	if !ok {
		result = v.compound(n)
		if v.known == nil {
			v.known = map[*node]score{}
		}
		v.known[n] = result
	}
	return result
}

func (v *subject) compound(n *node) score {
	switch n.op {
	case opAnd:
		all := score{isTrue, 1}
		for _, kid := range n.kids {
			all = all.and(v.eval(kid))
		}
		return all
	case opOr:
		some := score{isFalse, 1}
		for _, kid := range n.kids {
			some = some.or(v.eval(kid))
		}
		return some
	case opNot:
		return v.eval(n.kids[0]).not()
	case opOne:
		var t tally
		for _, kid := range n.kids {
			t.add(v.eval(kid))
		}
		return score{min(t.atLeast(1), isTrue-t.atLeast(2)), t.cost}
	}
	return v.eval(n.unfold())
}

// A tally counts the values or the schemas that match.
type tally struct {
	surely, possibly int
	cost             float64
}

func (t *tally) add(s score) {
	t.surely += int(s.truth / isTrue)
	t.possibly += int(min(s.truth, isMaybe))
	t.cost += s.cost
}

func (t *tally) atLeast(count int) truth {
	return (truthOf(t.surely >= count) + truthOf(t.possibly >= count)) / 2
}

func (v *subject) atom(n *node) score {
	holds := true
	switch n.op {
	case opType:
		holds = n.allowed&v.kind != 0
	case opEnum:
		holds = n.names[scalarKey(v.value)]
	case opBound:
		order := ratOf(v.value.(json.Number)).Cmp(n.number)
		holds = order == 0 && !n.strict || order != 0 && order < 0 == n.upper
	case opMultiple:
		holds = new(big.Rat).Quo(ratOf(v.value.(json.Number)), n.number).IsInt()
	case opSize:
		size := sizeOf(v.value)
		holds = size == n.count || size < n.count == n.upper
	case opPattern:
		matched, err := n.regex.match(v.value.(string))
		if holds = matched; err != nil {
			v.spend(v.steps + 1)
			return score{isMaybe, 1}
		}
	case opFormat, opOpaque:
		return score{isMaybe, 1}
	case opRequired:
		_, holds = v.value.(map[string]any)[n.name]
	case opMember, opMatching, opOthers, opNames:
		return v.members(n, v.value.(map[string]any))
	case opItem, opItems, opContains:
		return v.elements(n, v.value.([]any))
	case opUnique:
		holds = v.unique(v.value.([]any))
	}
	return score{truthOf(holds), 1}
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

func (s *solver) members(n *node, object map[string]any) score {
	all := score{isTrue, 1}
	if n.op == opMember {
		if value, present := object[n.name]; present {
			all = all.and(s.subject(value).eval(n.kids[0]))
		}
		return all
	}
	for key, value := range object {
		if n.op == opNames {
			all = all.and(s.subject(key).eval(n.kids[0]))
		} else if s.selects(n, key) {
			all = all.and(s.subject(value).eval(n.kids[0]))
		}
	}
	return all
}

// selects reports whether an opMatching or opOthers applies to a key.
func (s *solver) selects(n *node, key string) bool {
	if n.names[key] {
		return false
	}
	matched := slices.ContainsFunc(n.kids[1:], func(pattern *node) bool { return s.holds(pattern, key) == isTrue })
	return matched == (n.op == opMatching)
}

// reaches reports whether an opItem or opItems applies to an index.
func reaches(n *node, index int) bool { return index == n.count || n.op == opItems && index > n.count }

func (s *solver) elements(n *node, items []any) score {
	var t tally
	applied := 0
	for i, item := range items {
		if n.op == opContains || reaches(n, i) {
			t.add(s.subject(item).eval(n.kids[0]))
			applied++
		}
	}
	switch {
	case n.op != opContains:
		return score{t.atLeast(applied), t.cost + 1}
	case n.upper:
		return score{isTrue - t.atLeast(n.count+1), t.cost + 1}
	}
	return score{t.atLeast(n.count), t.cost + 1}
}

func (s *solver) unique(items []any) bool {
	s.spend(len(items))
	seen := map[string]bool{}
	for _, item := range items {
		text, _ := canon.Scroll(canon.Normalize(item))
		seen[string(text)] = true
	}
	return len(seen) == len(items)
}
