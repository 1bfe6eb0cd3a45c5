package schema

import (
	"iter"
	"maps"
	"slices"
)

const (
	maxKeyPatterns    = 6
	maxWitnessMembers = 1_001
)

// An objectPlan is what the atoms ask of an object.
type objectPlan struct {
	*solver
	sizes     span
	named     map[string][]literal // every name that an atom mentions, with the goal for its value
	forbidden map[string]bool
	rules     []*node   // opMatching, opOthers and opDeclared
	keyRules  []literal // from propertyNames
	patterns  []*node   // all that tell one unnamed key from another
	demands   []*node   // opNames, opMatching and opOthers that some member must break
}

// members maps each key of an object under construction to what its value must
// satisfy beyond the plan's rules.
type members map[string][]literal

func (t *tableau) buildObject() outcome {
	p := objectPlan{solver: t.solver, sizes: t.sizes(), named: map[string][]literal{}, forbidden: map[string]bool{}}
	present := members{}
	for _, l := range t.atoms {
		p.add(l, present)
	}
	slices.SortFunc(p.patterns, byID)
	p.patterns = slices.Compact(p.patterns)
	if p.sizes.least > p.sizes.most || p.assemble(present).status == none {
		return outcome{status: none}
	}
	result := p.meet(p.demands, present)
	// A key is fixed by the first demand on it, though another key might have met two.
	if result.status == none && len(p.demands) > 1 && p.demands[1].op == opNames {
		return unsureBecause("no object was found that breaks several propertyNames at once")
	}
	return result
}

func (p *objectPlan) add(l literal, present members) {
	switch l.op {
	case opRequired:
		if p.mention(l.name); l.negated {
			p.forbidden[l.name] = true
		} else {
			present[l.name] = nil
		}
	case opMember:
		if p.named[l.name] = append(p.named[l.name], literal{l.kids[0], l.negated}); l.negated {
			present[l.name] = nil
		}
	case opNames:
		if l.negated {
			p.demands = slices.Insert(p.demands, 0, l.node)
		} else {
			p.keyRules = append(p.keyRules, must(l.kids[0]))
		}
	case opMatching, opOthers:
		if p.note(l.node); l.negated {
			p.demands = append(p.demands, l.node)
		} else {
			p.rules = append(p.rules, l.node)
		}
	case opDeclared:
		p.rules = append(p.rules, l.node)
		sc := p.scopeOf(l.node)
		p.spend(len(sc.members) / 4)
		for name := range sc.members {
			p.mention(name)
		}
		for _, selector := range sc.selectors {
			p.note(selector)
		}
	}
}

func (p *objectPlan) mention(name string) { p.named[name] = slices.Clip(p.named[name]) }

func (p *objectPlan) note(selector *node) {
	p.patterns = append(p.patterns, selector.kids[1:]...)
	for name := range selector.names {
		p.mention(name)
	}
}

// value searches for the value of one member.
func (p *objectPlan) value(key string, extra []literal) outcome {
	allowed := truthOf(!p.forbidden[key])
	for _, rule := range p.keyRules {
		allowed = min(allowed, p.holds(rule.node, key))
	}
	if allowed == isFalse {
		return outcome{status: none}
	}
	goal := slices.Concat(p.named[key], extra)
	p.spend(1 + len(p.rules))
	for _, rule := range p.rules {
		if rule.op == opDeclared {
			goal = append(goal, must(p.declaredMember(rule, key)))
		} else if p.selects(rule, key) {
			goal = append(goal, must(rule.kids[0]))
		}
	}
	result := p.solve(goal...)
	if allowed == isMaybe {
		result = result.with(outcome{status: guessed, reason: "propertyNames cannot be decided"})
	}
	return result
}

func (p *objectPlan) assemble(present members) outcome {
	if len(present) > p.sizes.most {
		return outcome{status: none}
	}
	object := make(map[string]any, len(present))
	result := outcome{status: found, value: object}
	for _, key := range sortedKeys(present) {
		member := p.value(key, present[key])
		if object[key], result = member.value, result.with(member); result.status == none {
			break
		}
	}
	return result
}

// meet gives each demand a member that breaks its rule.
func (p *objectPlan) meet(demands []*node, present members) outcome {
	if len(demands) == 0 {
		return p.pad(present)
	}
	demand := demands[0]
	var onKey, onValue []literal
	if onValue = []literal{mustNot(demand.kids[0])}; demand.op == opNames {
		onKey, onValue = onValue, nil
	}
	result := outcome{status: none}
	for key := range p.keys(present, onKey) {
		if key.status < guessed {
			result = result.orElse(key)
			continue
		}
		name := key.value.(string)
		goal := slices.Concat(present[name], onValue)
		if demand.op != opNames && !p.selects(demand, name) || p.value(name, goal).status == none {
			continue
		}
		extended := maps.Clone(present)
		extended[name] = goal
		if result = result.orElse(p.meet(demands[1:], extended).with(key)); result.status == found || p.steps < 0 {
			break
		}
	}
	return result
}

// pad adds members until there are enough.
func (p *objectPlan) pad(present members) outcome {
	result := p.assemble(present)
	if result.status == none || len(present) >= p.sizes.least {
		return result
	}
	if len(present) >= maxWitnessMembers {
		return tooLarge
	}
	// Members do not bear on each other, so any one that has a value will do.
	best, bestKey := outcome{status: none}, ""
	for key := range p.keys(present, nil) {
		name, _ := key.value.(string)
		if key.status < guessed {
			best = best.orElse(key)
		} else if _, taken := present[name]; !taken {
			if member := p.value(name, nil).with(key); member.status > best.status {
				best, bestKey = member, name
			}
		}
		if best.status == found {
			break
		}
	}
	if best.status < guessed {
		return best
	}
	extended := maps.Clone(present)
	extended[bestKey] = nil
	return p.pad(extended).with(best)
}

// keys yields the keys that satisfy goal: those named or present, then a new
// one for each way of matching the patterns.
func (p *objectPlan) keys(present members, goal []literal) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		known := maps.Clone(p.named)
		maps.Copy(known, present)
		if !p.spend(2*len(known) + 1) {
			yield(tooCostly)
			return
		}
		var taken []any
		for _, name := range sortedKeys(known) {
			taken = append(taken, name)
			fits := isTrue
			for _, l := range goal {
				fits = min(fits, p.subject(name).satisfies(l))
			}
			if fits == isTrue && !yield(outcome{status: found, value: name}) ||
				fits == isMaybe && !yield(unsureBecause("propertyNames cannot be decided")) {
				return
			}
		}
		if len(p.patterns) > maxKeyPatterns {
			yield(tooCostly)
			return
		}
		fresh := slices.Concat(goal, p.keyRules, []literal{must(p.is(kindString)), mustNot(p.enum(taken...))})
		for matched := range 1 << len(p.patterns) {
			class := slices.Clone(fresh)
			for i, pattern := range p.patterns {
				class = append(class, literal{pattern, matched>>i&1 == 0})
			}
			key := p.solve(append(class, must(p.size(kindString, 1, false)))...)
			if key.status != found { // an empty key reads badly, so it is the last resort
				key = p.solve(class...)
			}
			if !yield(key) {
				return
			}
		}
	}
}
