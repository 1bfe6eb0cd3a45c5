package schema

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// noLetter stands before the first letter of a text, and after the last.
const noLetter rune = -1

// A machine is a pattern that a string must match, or must not.
type machine struct {
	program   *syntax.Prog
	mustMatch bool
}

// A progress is where one machine stands after some text.
type progress struct {
	matched bool     // Once it has matched, no further text changes that.
	threads []uint32 // the instructions at which its attempts to match go on
}

// A position is where all the machines stand after some text.
type position struct {
	progress []progress  // by machine
	previous rune        // the anchorClass of the last letter
	accepts  bool        // whether the text may end here
	next     []*position // by letter, filled on first use; nil where no string can succeed
}

// An automaton runs machines side by side. It has finitely many positions, so
// a search through them ends.
type automaton struct {
	*solver
	machines  []machine
	letters   []rune
	positions map[string]*position
}

func (s *solver) newAutomaton(machines []machine) *automaton {
	return &automaton{solver: s, machines: machines, letters: s.alphabet(machines), positions: map[string]*position{}}
}

// A path is a text, with the position that it leads to.
type path struct {
	end     *position
	length  int
	last    rune
	shorter *path // the same without its last letter
}

func (p *path) text() string {
	letters := make([]rune, p.length)
	for ; p.length > 0; p = p.shorter {
		letters[p.length-1] = p.last
	}
	return string(letters)
}

// shortestString searches for a usable string that the machines agree on. It
// tries one text for each position, so one that is not usable leaves it unsure.
func (a *automaton) shortestString(sizes span, usable func(string) bool, whyUnusable string) outcome {
	type state struct {
		at     *position
		length int
	}
	seen := map[state]bool{}
	start := a.positionOf(make([]progress, len(a.machines)), noLetter)
	queue := []*path{{end: start}}
	result := noValue
	for i := 0; i < len(queue); i++ {
		current := queue[i]
		if !a.spend(1 + len(a.letters)/8) {
			return tooCostly
		}
		if current.end.accepts && current.length >= sizes.least {
			text := current.text()
			if usable(text) {
				return foundValue(text)
			}
			result = unsureBecause(whyUnusable)
		}
		if current.length == sizes.most {
			continue
		}
		for letter, next := range a.successors(current.end) {
			// Past the least length, a longer way to one position adds nothing.
			key := state{at: next, length: min(current.length+1, sizes.least)}
			if next == nil || seen[key] {
				continue
			}
			seen[key] = true
			longer := &path{end: next, length: current.length + 1, last: a.letters[letter], shorter: current}
			queue = append(queue, longer)
		}
	}
	return result
}

// positionOf returns the one position with this progress, and adds it if it is new.
func (a *automaton) positionOf(all []progress, previous rune) *position {
	key := utf8.AppendRune(nil, previous)
	for _, p := range all {
		// Each thread takes four bytes. The last is zero, except in the mark that ends a machine.
		for _, pc := range p.threads {
			key = append(key, byte(pc), byte(pc>>8), byte(pc>>16), 0)
		}
		key = append(key, bit(p.matched), 0, 0, 1)
	}
	if known := a.positions[string(key)]; known != nil {
		return known
	}
	added := &position{progress: all, previous: previous, accepts: a.mayEnd(all, previous)}
	a.positions[string(key)] = added
	return added
}

func (a *automaton) mayEnd(all []progress, previous rune) bool {
	for i, m := range a.machines {
		atEnd := a.advance(m.program, all[i], previous, noLetter)
		if atEnd.matched != m.mustMatch {
			return false
		}
	}
	return true
}

func (a *automaton) successors(p *position) []*position {
	if p.next == nil {
		for _, letter := range a.letters {
			p.next = append(p.next, a.successor(p, letter))
		}
	}
	return p.next
}

// successor returns the position after one more letter, or nil if no string can succeed from there.
func (a *automaton) successor(p *position, letter rune) *position {
	all := make([]progress, len(a.machines))
	hopeless := false
	for i, m := range a.machines {
		all[i] = a.advance(m.program, p.progress[i], p.previous, letter)
		if m.hasFailed(all[i]) {
			hopeless = true
		}
	}
	if hopeless {
		return nil
	}
	return a.positionOf(all, anchorClass(letter))
}

// hasFailed reports whether the machine will give the wrong answer, however the text goes on.
func (m machine) hasFailed(p progress) bool {
	if !m.mustMatch {
		return p.matched
	}
	if p.matched || len(p.threads) > 0 {
		return false
	}
	anchoredAtStart := m.program.StartCond()&syntax.EmptyBeginText != 0
	return anchoredAtStart
}

// advance gives one machine the next letter, or noLetter for the end. A match
// that it reports has ended before that letter.
func (a *automaton) advance(program *syntax.Prog, from progress, previous, next rune) progress {
	if from.matched {
		return from
	}
	anchors := syntax.EmptyOpContext(previous, next)
	seen := map[uint32]bool{}
	defer func() { a.spend(1 + len(seen)/4) }()

	// A match may start anywhere, so a new thread joins at each letter.
	queue := append(slices.Clone(from.threads), uint32(program.Start))
	var moved []uint32
	for i := 0; i < len(queue); i++ {
		pc := queue[i]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		inst := &program.Inst[pc]
		switch inst.Op {
		case syntax.InstMatch:
			return progress{matched: true}
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			queue = append(queue, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			queue = append(queue, inst.Out)
		case syntax.InstEmptyWidth:
			needed := syntax.EmptyOp(inst.Arg)
			if anchors&needed == needed {
				queue = append(queue, inst.Out)
			}
		default:
			if next != noLetter && inst.MatchRune(next) {
				moved = append(moved, inst.Out)
			}
		}
	}
	slices.Sort(moved)
	return progress{threads: slices.Compact(moved)}
}
