package schema

import (
	"fmt"
	"slices"
)

const (
	maxWitnessItems = 10_001
	maxCounters     = 6
)

// A counter bounds how many items, from an index on, satisfy a schema.
type counter struct {
	schema *node
	from   int
	span
}

// An arrayPlan is what the atoms ask of an array.
type arrayPlan struct {
	*solver
	sizes            span
	rules            []literal // opItem, opItems and opDeclared
	counters         []counter
	prefix           int // from this index on, all items are alike
	unique, repeated bool
}

func (t *tableau) buildArray() outcome {
	p := arrayPlan{solver: t.solver, sizes: t.sizes()}
	for _, l := range t.atoms {
		p.add(l)
	}
	switch {
	case p.sizes.least > p.sizes.most, p.repeated && !p.canRepeat(),
		slices.ContainsFunc(p.counters, func(c counter) bool { return c.least > min(c.most, p.sizes.most) }):
		return outcome{status: none}
	case len(p.counters) > maxCounters:
		return tooCostly
	}
	result := p.build()
	if p.repeated && result.status == unsure { // two more items may be free to repeat
		if p.sizes.least += p.prefix + 2; p.sizes.least <= p.sizes.most {
			result = result.orElse(p.build())
		}
	}
	return result
}

func (p *arrayPlan) add(l literal) {
	switch l.op {
	case opUnique:
		if p.unique, p.repeated = !l.negated, l.negated; p.repeated {
			p.sizes.least = max(p.sizes.least, 2)
		}
	case opContains:
		i := slices.IndexFunc(p.counters, func(c counter) bool { return c.schema == l.kids[0] && c.from == 0 })
		if i < 0 {
			i, p.counters = len(p.counters), append(p.counters, counter{l.kids[0], 0, span{0, unbounded}})
		}
		p.counters[i].span = p.counters[i].narrow(l)
	case opItem, opItems:
		if p.prefix = max(p.prefix, l.count); l.op == opItem {
			p.prefix = max(p.prefix, l.count+1)
		}
		if l.negated {
			p.sizes.least = max(p.sizes.least, l.count+1)
		}
		if l.negated && l.op == opItems {
			p.counters = append(p.counters, counter{p.not(l.kids[0]), l.count, span{1, unbounded}})
		} else {
			p.rules = append(p.rules, l)
		}
	case opDeclared:
		p.rules = append(p.rules, l)
		for _, atom := range p.scopeOf(l.node).items {
			if atom.op == opItem {
				p.prefix = max(p.prefix, atom.count+1)
			}
		}
	}
}

func (p *arrayPlan) goalAt(index int) (goal []literal) {
	p.spend(len(p.rules))
	for _, l := range p.rules {
		if l.op == opDeclared {
			goal = append(goal, must(p.declaredItem(l.node, index)))
		} else if reaches(l.node, index) {
			goal = append(goal, literal{l.kids[0], l.negated})
		}
	}
	return goal
}

func (p *arrayPlan) canRepeat() bool {
	for j := range min(p.sizes.most, p.prefix+2) {
		for i := range j {
			if p.solve(append(p.goalAt(i), p.goalAt(j)...)...).status != none {
				return true
			}
		}
	}
	return false
}

func (p *arrayPlan) build() outcome {
	result := outcome{status: none}
	// A sure layout is better than a shorter one with a doubtful item.
	for _, least := range []status{found, unsure} {
		goals, laidOut := p.layout(least)
		if result = laidOut; laidOut.status == found {
			return p.fill(goals)
		}
	}
	return result
}

// layout finds the shortest list of goals, one for each item, that meets the
// counters with items whose search ends at least so well.
func (p *arrayPlan) layout(least status) ([][]literal, outcome) {
	type visit struct {
		counts         [maxCounters]int
		length, parent int
		goal           []literal
	}
	queue, seen := []visit{{}}, map[string]bool{}
	for i := 0; i < len(queue); i++ {
		v := queue[i]
		if !p.spend(1 << len(p.counters)) {
			return nil, tooCostly
		}
		complete := v.length >= p.sizes.least
		for c, counter := range p.counters {
			complete = complete && v.counts[c] >= counter.least
		}
		if complete {
			goals := make([][]literal, v.length)
			for ; v.length > 0; v = queue[v.parent] {
				goals[v.length-1] = v.goal
			}
			return goals, outcome{status: found}
		}
		if v.length == p.sizes.most {
			continue
		}
		if v.length == maxWitnessItems {
			return nil, tooLarge
		}
		for counted := range 1 << len(p.counters) {
			goal, counts, ok := p.extend(v.length, v.counts, counted)
			key := fmt.Sprint(min(v.length+1, max(p.prefix, p.sizes.least)), counts)
			if ok && !seen[key] && p.solve(goal...).status >= least {
				seen[key] = true
				queue = append(queue, visit{counts, v.length + 1, i, goal})
			}
		}
	}
	return nil, outcome{status: none}
}

// extend plans an item that counts toward the counters in the bit set.
func (p *arrayPlan) extend(index int, counts [maxCounters]int, counted int) (goal []literal, _ [maxCounters]int, ok bool) {
	goal = p.goalAt(index)
	for i, c := range p.counters {
		switch bounded := c.most < unbounded; {
		case counted>>i&1 == 1:
			if counts[i]++; index < c.from || counts[i] > c.most || !bounded && counts[i] > c.least {
				return nil, counts, false
			}
			goal = append(goal, must(c.schema))
		case bounded:
			goal = append(goal, mustNot(c.schema))
		}
	}
	return goal, counts, true
}

func (p *arrayPlan) fill(goals [][]literal) outcome {
	items := make([]any, len(goals))
	result := outcome{status: found, value: items}
	for i, goal := range goals {
		if p.unique && i > 0 && p.spend(i) {
			goal = append(slices.Clip(goal), mustNot(p.enum(items[:i]...)))
		}
		item := p.solve(goal...)
		// Running out of values proves something only where any choice would have.
		if item.status == none && (p.prefix > 0 || len(p.counters) > 0) {
			return unsureBecause("no array of unique items was found")
		}
		if items[i], result = item.value, result.with(item); item.status < guessed {
			return result
		}
	}
	if !p.repeated {
		return result
	}
	for j := range goals {
		for i := range j {
			if twin := p.solve(slices.Concat(goals[i], goals[j])...); twin.status >= guessed {
				items[i], items[j] = twin.value, twin.value
				return result.with(twin)
			}
		}
	}
	return unsureBecause("no array with a repeated item was found")
}
