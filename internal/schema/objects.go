package schema

import (
	"iter"
	"maps"
	"slices"
)

const (
	maxKeyPatterns    = 6 // Each doubles the kinds of key to try.
	maxWitnessMembers = 1_001
)

const undecidedKey = "propertyNames cannot be decided"

// memberGoals maps the keys of an object to conditions on their values.
type memberGoals map[string][]condition

// An objectPlan is what the atoms ask of an object. The object starts with the
// members that must be present, gets a member to break each rule that must be
// broken, and is then padded to its least size.
type objectPlan struct {
	*solver
	sizes     span
	named     memberGoals // every name that an atom mentions
	required  memberGoals // the names that must be present, with no further conditions
	forbidden map[string]bool
	rules     []*node     // opMatching, opOthers and opDeclared, which every member must keep
	keyRules  []condition // from propertyNames, which every key must meet
	toBreak   []*node     // opPropertyNames first, then opMatching and opOthers
	patterns  []*node     // all that tell one unnamed key from another
}

func (s *search) planObject() *objectPlan {
	p := &objectPlan{
		solver:    s.solver,
		sizes:     s.allowedSizes(),
		named:     memberGoals{},
		required:  memberGoals{},
		forbidden: map[string]bool{},
	}
	for _, atom := range s.atoms {
		p.add(atom)
	}
	p.patterns = sortedSet(p.patterns)
	return p
}

func (s *search) buildObject() outcome {
	p := s.planObject()
	if p.sizes.isEmpty() || p.assemble(p.required).status == impossible {
		return noValue
	}
	result := p.breakRules(p.toBreak, p.required)

	// The first propertyNames to break fixes its key, though another key might have broken two.
	severalOnKeys := len(p.toBreak) > 1 && p.toBreak[1].op == opPropertyNames
	if result.status == impossible && severalOnKeys {
		return unsureBecause("no object was found that breaks several propertyNames at once")
	}
	return result
}

func (p *objectPlan) add(c condition) {
	switch c.op {
	case opRequired:
		p.mention(c.name)
		if c.negated {
			p.forbidden[c.name] = true
		} else {
			p.required[c.name] = nil
		}
	case opMember:
		p.named[c.name] = append(p.named[c.name], c.on(c.child()))
		if c.negated { // The member must be there to fail.
			p.required[c.name] = nil
		}
	case opPropertyNames:
		if c.negated {
			p.toBreak = slices.Insert(p.toBreak, 0, c.node)
		} else {
			p.keyRules = append(p.keyRules, must(c.child()))
		}
	case opMatching, opOthers:
		p.mentionKeysOf(c.node)
		if c.negated {
			p.toBreak = append(p.toBreak, c.node)
		} else {
			p.rules = append(p.rules, c.node)
		}
	case opDeclared:
		p.rules = append(p.rules, c.node)
		sc := p.scopeOf(c.node)
		p.spend(len(sc.members) / 4)
		for name := range sc.members {
			p.mention(name)
		}
		for _, selector := range sc.selectors {
			p.mentionKeysOf(selector)
		}
	}
}

func (p *objectPlan) mention(name string) {
	if _, known := p.named[name]; !known {
		p.named[name] = nil
	}
}

// mentionKeysOf notes the names and patterns by which an opMatching or opOthers selects.
func (p *objectPlan) mentionKeysOf(selector *node) {
	p.patterns = append(p.patterns, selector.keyPatterns()...)
	for name := range selector.names {
		p.mention(name)
	}
}

// memberValue searches for the value of one member, which must also meet extra.
func (p *objectPlan) memberValue(key string, extra []condition) outcome {
	allowed := truthOf(!p.forbidden[key])
	allowed = min(allowed, p.keyMeets(key, p.keyRules))
	if allowed == no {
		return noValue
	}
	goal := plus(p.named[key], extra...)
	p.spend(1 + len(p.rules))
	for _, rule := range p.rules {
		if rule.op == opDeclared {
			goal = append(goal, must(p.declaredMember(rule, key)))
		} else if p.selects(rule, key) {
			goal = append(goal, must(rule.child()))
		}
	}
	result := p.solve(goal)
	if allowed == maybe {
		return result.doubted(undecidedKey)
	}
	return result
}

func (p *objectPlan) keyMeets(key string, goal []condition) truth {
	all := yes
	for _, c := range goal {
		all = min(all, p.evaluator(key).meets(c))
	}
	return all
}

// assemble builds the object that has just these members.
func (p *objectPlan) assemble(present memberGoals) outcome {
	if len(present) > p.sizes.most {
		return noValue
	}
	object := make(map[string]any, len(present))
	result := foundValue(object)
	for _, key := range sortedKeys(present) {
		member := p.memberValue(key, present[key])
		object[key] = member.value
		result = result.dependingOn(member)
		if result.status == impossible {
			break
		}
	}
	return result
}

// with returns a copy in which one member has the given goal.
func (m memberGoals) with(key string, goal []condition) memberGoals {
	extended := maps.Clone(m)
	extended[key] = goal
	return extended
}

// breakRules gives each rule a member that breaks it. It tries every key for
// the first rule, and from each goes on to the other rules.
func (p *objectPlan) breakRules(rules []*node, present memberGoals) outcome {
	if len(rules) == 0 {
		return p.pad(present)
	}
	rule := rules[0]
	var onKey, onValue []condition
	if rule.op == opPropertyNames {
		onKey = []condition{mustNot(rule.child())}
	} else {
		onValue = []condition{mustNot(rule.child())}
	}

	best := noValue
	for key := range p.candidateKeys(present, onKey) {
		if !key.hasValue() {
			best = best.orElse(key)
			continue
		}
		name := key.value.(string)
		if rule.op != opPropertyNames && !p.selects(rule, name) {
			continue
		}
		goal := plus(present[name], onValue...)
		if p.memberValue(name, goal).status == impossible {
			continue
		}
		object := p.breakRules(rules[1:], present.with(name, goal))
		best = best.orElse(object.dependingOn(key))
		if best.status == found || p.exhausted() {
			break
		}
	}
	return best
}

// pad adds members until there are enough.
func (p *objectPlan) pad(present memberGoals) outcome {
	result := p.assemble(present)
	if result.status == impossible || len(present) >= p.sizes.least {
		return result
	}
	if len(present) >= maxWitnessMembers {
		return tooLarge
	}
	key, member := p.anotherMember(present)
	if !member.hasValue() {
		return member
	}
	return p.pad(present.with(key, nil)).dependingOn(member)
}

// anotherMember finds a member that is not yet present. Members do not bear on
// each other, so any one that has a value will do.
func (p *objectPlan) anotherMember(present memberGoals) (string, outcome) {
	best := noValue
	bestKey := ""
	for key := range p.candidateKeys(present, nil) {
		if !key.hasValue() {
			best = best.orElse(key)
			continue
		}
		name := key.value.(string)
		if _, taken := present[name]; taken {
			continue
		}
		member := p.memberValue(name, nil).dependingOn(key)
		if member.status > best.status {
			best = member
			bestKey = name
		}
		if best.status == found {
			break
		}
	}
	return bestKey, best
}

// candidateKeys yields the keys that meet a goal: those named or present, then
// new ones. Where it may have missed one, it yields an unsure outcome.
func (p *objectPlan) candidateKeys(present memberGoals, goal []condition) iter.Seq[outcome] {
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
			met := p.keyMeets(name, goal)
			if met == no {
				continue
			}
			key := foundValue(name)
			if met == maybe {
				key = unsureBecause(undecidedKey)
			}
			if !yield(key) {
				return
			}
		}
		for key := range p.newKeys(taken, goal) {
			if !yield(key) {
				return
			}
		}
	}
}

// newKeys yields a key that is not taken for each way of matching the patterns.
// The rules cannot tell it from any other key that matches in the same way.
func (p *objectPlan) newKeys(taken []any, goal []condition) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		if len(p.patterns) > maxKeyPatterns {
			yield(tooCostly)
			return
		}
		isNew := []condition{must(p.is(kindString)), mustNot(p.enum(taken...))}
		for matched := range subsetsOf(len(p.patterns)) {
			keyGoal := slices.Concat(goal, p.keyRules, isNew)
			for i, pattern := range p.patterns {
				keyGoal = append(keyGoal, condition{node: pattern, negated: !matched.has(i)})
			}
			// An empty key reads badly, so it is the last resort.
			key := p.solve(plus(keyGoal, must(p.minSize(kindString, 1))))
			if key.status != found {
				key = p.solve(keyGoal)
			}
			if !yield(key) {
				return
			}
		}
	}
}
