package schema

import "slices"

const (
	maxWitnessItems = 10_001
	maxCounters     = 6 // Each doubles the ways to add an item.
)

// A counter bounds how many items, from an index on, satisfy a schema.
type counter struct {
	schema *node
	from   int
	span
}

// An arrayPlan is what the atoms ask of an array. The array is built in two
// steps: layOut gives each item a goal, and fill finds a value for each goal.
type arrayPlan struct {
	*solver
	sizes      span
	rules      []condition // opItem, opItems and opDeclared
	counters   []counter
	prefix     int // from this index on, the same rules apply to all items
	mustDiffer bool
	mustRepeat bool
}

func (s *search) buildArray() outcome {
	p := arrayPlan{solver: s.solver, sizes: s.allowedSizes()}
	for _, atom := range s.atoms {
		p.add(atom)
	}
	if p.isContradictory() {
		return noValue
	}
	if len(p.counters) > maxCounters {
		return tooCostly
	}
	result := p.build()
	if p.mustRepeat && result.status == unsure { // Two items past the prefix may be free to repeat.
		p.sizes.least += p.prefix + 2
		if !p.sizes.isEmpty() {
			result = result.orElse(p.build())
		}
	}
	return result
}

func (p *arrayPlan) add(c condition) {
	switch c.op {
	case opUnique:
		p.mustDiffer = !c.negated
		p.mustRepeat = c.negated
		if p.mustRepeat {
			p.sizes.least = max(p.sizes.least, 2)
		}
	case opContains:
		counter := p.counterOf(c.child())
		counter.span = counter.narrow(c)
	case opItem:
		p.prefix = max(p.prefix, c.index+1)
		p.rules = append(p.rules, c)
		if c.negated { // The item must be there to fail.
			p.sizes.least = max(p.sizes.least, c.index+1)
		}
	case opItems:
		p.prefix = max(p.prefix, c.index)
		if !c.negated {
			p.rules = append(p.rules, c)
			return
		}
		// At least one item, from the index on, fails the schema.
		p.sizes.least = max(p.sizes.least, c.index+1)
		atLeastOne := span{least: 1, most: unbounded}
		p.counters = append(p.counters, counter{schema: p.not(c.child()), from: c.index, span: atLeastOne})
	case opDeclared:
		p.rules = append(p.rules, c)
		for _, atom := range p.scopeOf(c.node).items {
			if atom.op == opItem {
				p.prefix = max(p.prefix, atom.index+1)
			}
		}
	}
}

// counterOf returns the counter of a schema over the whole array, and adds it if it is new.
func (p *arrayPlan) counterOf(schema *node) *counter {
	i := slices.IndexFunc(p.counters, func(c counter) bool { return c.schema == schema && c.from == 0 })
	if i < 0 {
		i = len(p.counters)
		p.counters = append(p.counters, counter{schema: schema, span: anyCount})
	}
	return &p.counters[i]
}

func (p *arrayPlan) isContradictory() bool {
	if p.sizes.isEmpty() {
		return true
	}
	if p.mustRepeat && !p.canRepeat() {
		return true
	}
	return slices.ContainsFunc(p.counters, func(c counter) bool { return c.isEmpty() || c.least > p.sizes.most })
}

// canRepeat reports whether the rules may let some two items be equal.
func (p *arrayPlan) canRepeat() bool {
	for second := range min(p.sizes.most, p.prefix+2) {
		for first := range second {
			both := slices.Concat(p.goalAt(first), p.goalAt(second))
			if p.solve(both).status != impossible {
				return true
			}
		}
	}
	return false
}

// goalAt returns what the rules ask of the item at an index.
func (p *arrayPlan) goalAt(index int) []condition {
	p.spend(len(p.rules))
	var goal []condition
	for _, rule := range p.rules {
		if rule.op == opDeclared {
			goal = append(goal, must(p.declaredItem(rule.node, index)))
		} else if rule.coversIndex(index) {
			goal = append(goal, rule.on(rule.child()))
		}
	}
	return goal
}

func (p *arrayPlan) build() outcome {
	// A sure layout is better than a shorter one with a doubtful item.
	goals, result := p.layOut(found)
	if result.status != found {
		goals, result = p.layOut(unsure)
	}
	if result.status != found {
		return result
	}
	return p.fill(goals)
}

// A layout is the start of an array, with a goal for each item.
type layout struct {
	length   int
	counts   [maxCounters]int // how many items count toward each counter
	lastGoal []condition
	shorter  *layout // the same without its last item
}

func (l *layout) goals() [][]condition {
	goals := make([][]condition, l.length)
	for ; l.length > 0; l = l.shorter {
		goals[l.length-1] = l.lastGoal
	}
	return goals
}

// layOut finds the shortest list of goals that meets the counters. It uses only
// goals whose search ends with at least the given status.
func (p *arrayPlan) layOut(atLeast status) ([][]condition, outcome) {
	// Two layouts with one state can go on in the same ways, so the shorter is enough.
	type state struct {
		length int
		counts [maxCounters]int
	}
	seen := map[state]bool{}
	queue := []*layout{{length: 0}}
	for i := 0; i < len(queue); i++ {
		current := queue[i]
		if !p.spend(1 << len(p.counters)) {
			return nil, tooCostly
		}
		if p.isComplete(current) {
			return current.goals(), outcome{status: found}
		}
		if current.length == p.sizes.most {
			continue
		}
		if current.length == maxWitnessItems {
			return nil, tooLarge
		}
		for counted := range subsetsOf(len(p.counters)) {
			longer, ok := p.extend(current, counted)
			if !ok {
				continue
			}
			key := state{length: min(longer.length, max(p.prefix, p.sizes.least)), counts: longer.counts}
			if !seen[key] && p.solve(longer.lastGoal).status >= atLeast {
				seen[key] = true
				queue = append(queue, longer)
			}
		}
	}
	return nil, noValue
}

func (p *arrayPlan) isComplete(l *layout) bool {
	for i, c := range p.counters {
		if l.counts[i] < c.least {
			return false
		}
	}
	return l.length >= p.sizes.least
}

// extend adds an item that counts toward the given counters. It fails if one of
// them cannot take the item, or has no use for it.
func (p *arrayPlan) extend(l *layout, counted subset) (*layout, bool) {
	index := l.length
	counts := l.counts
	goal := p.goalAt(index)
	for i, c := range p.counters {
		hasMaximum := c.most < unbounded
		if !counted.has(i) {
			if hasMaximum { // Without a maximum, it does no harm if the item matches after all.
				goal = append(goal, mustNot(c.schema))
			}
			continue
		}
		counts[i]++
		needless := !hasMaximum && counts[i] > c.least
		if index < c.from || counts[i] > c.most || needless {
			return nil, false
		}
		goal = append(goal, must(c.schema))
	}
	return &layout{length: l.length + 1, counts: counts, lastGoal: goal, shorter: l}, true
}

// fill finds an item for each goal.
func (p *arrayPlan) fill(goals [][]condition) outcome {
	items := make([]any, len(goals))
	result := foundValue(items)
	for i, goal := range goals {
		if p.mustDiffer && i > 0 && p.spend(i) {
			goal = plus(goal, mustNot(p.enum(items[:i]...)))
		}
		item := p.solve(goal)
		// Running out of values is a proof only if all items draw on the same ones.
		itemsVary := p.prefix > 0 || len(p.counters) > 0
		if item.status == impossible && itemsVary {
			return unsureBecause("no array of unique items was found")
		}
		items[i] = item.value
		result = result.dependingOn(item)
		if !item.hasValue() {
			return result
		}
	}
	if !p.mustRepeat {
		return result
	}
	repeated := p.repeatOne(items, goals)
	if !repeated.hasValue() {
		return repeated
	}
	return result.dependingOn(repeated)
}

// repeatOne replaces two of the items with one value that meets both their goals.
func (p *arrayPlan) repeatOne(items []any, goals [][]condition) outcome {
	for second := range goals {
		for first := range second {
			both := p.solve(slices.Concat(goals[first], goals[second]))
			if both.hasValue() {
				items[first] = both.value
				items[second] = both.value
				return both
			}
		}
	}
	return unsureBecause("no array with a repeated item was found")
}
