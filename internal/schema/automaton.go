package schema

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A machine is a pattern that a string must match, or must not.
type machine struct {
	prog   *syntax.Prog
	wanted bool
}

// A position is where all the machines stand after some text.
type position struct {
	threads  [][]uint32 // by machine; nil once it has matched
	previous rune       // as far as anchors and \b can tell
	accepts  bool
	next     []*position // by letter; nil where no string can succeed
}

// An automaton runs machines side by side, over one letter from each set of
// characters that they cannot tell apart.
type automaton struct {
	*solver
	machines  []machine
	letters   []rune
	positions map[string]*position
}

// spell searches, shortest first, for a good string that the machines agree on.
func (s *solver) spell(machines []machine, sizes span, good func(string) bool) outcome {
	a := &automaton{solver: s, machines: machines, positions: map[string]*position{}}
	a.chooseLetters()
	start := make([][]uint32, len(machines))
	for i := range start {
		start[i] = []uint32{}
	}
	type state struct {
		at     *position
		length int
	}
	type visit struct {
		state
		parent int
		letter rune
	}
	queue, seen := []visit{{state: state{a.position(start, -1), 0}}}, map[state]bool{}
	result := outcome{status: none}
	for i := 0; i < len(queue); i++ {
		v := queue[i]
		if !s.spend(1 + len(a.letters)/8) {
			return tooCostly
		}
		if v.at.accepts && v.length >= sizes.least {
			text := make([]rune, v.length)
			for step := v; step.length > 0; step = queue[step.parent] {
				text[step.length-1] = step.letter
			}
			if good(string(text)) {
				return outcome{status: found, value: string(text)}
			}
			result.status = unsure
		}
		if v.length == sizes.most {
			continue
		}
		for letter, next := range a.successors(v.at) {
			// Past the least length, a longer way to one position adds nothing.
			if key := (state{next, min(v.length+1, sizes.least)}); next != nil && !seen[key] {
				seen[key] = true
				queue = append(queue, visit{state{next, v.length + 1}, i, a.letters[letter]})
			}
		}
	}
	return result
}

func (a *automaton) chooseLetters() {
	// Readable characters come first, so that they stand for their sets.
	candidates := []rune("abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_. !\"#$%&'()*+,/:;<=>?@[\\]^`{|}~é\n\x00\ue000")
	var tests []*syntax.Inst
	distinct := map[string]bool{}
	for _, m := range a.machines {
		a.spend(len(m.prog.Inst))
		for i := range m.prog.Inst {
			inst := &m.prog.Inst[i]
			if key := fmt.Sprint(inst.Arg, inst.Rune); len(inst.Rune) > 0 && !distinct[key] {
				distinct[key], tests = true, append(tests, inst)
				for _, edge := range inst.Rune {
					candidates = append(candidates, edge, edge+1)
					for r := unicode.SimpleFold(edge); r != edge && len(inst.Rune) == 1; r = unicode.SimpleFold(r) {
						candidates = append(candidates, r, r+1)
					}
				}
			}
		}
	}
	seen := map[string]bool{}
	for _, r := range candidates {
		if !utf8.ValidRune(r) || !a.spend(1+len(tests)/8) {
			continue
		}
		signature := []byte{byte(context(r))}
		for _, inst := range tests {
			signature = append(signature, byte(truthOf(inst.MatchRune(r))))
		}
		if !seen[string(signature)] {
			seen[string(signature)], a.letters = true, append(a.letters, r)
		}
	}
}

func context(r rune) rune {
	switch {
	case syntax.IsWordChar(r):
		return 'a'
	case r == '\n':
		return r
	}
	return ' '
}

func (a *automaton) position(threads [][]uint32, previous rune) *position {
	key := utf8.AppendRune(nil, previous)
	for _, pcs := range threads {
		for _, pc := range pcs {
			key = append(key, byte(pc), byte(pc>>8), byte(pc>>16), 0)
		}
		key = append(key, 0, 0, 0, 1+byte(truthOf(pcs == nil)))
	}
	p := a.positions[string(key)]
	if p == nil {
		p = &position{threads: threads, previous: previous, accepts: true}
		for i, m := range a.machines {
			p.accepts = p.accepts && (a.advance(m.prog, threads[i], previous, -1) == nil) == m.wanted
		}
		a.positions[string(key)] = p
	}
	return p
}

func (a *automaton) successors(p *position) []*position {
	for _, letter := range a.letters[len(p.next):] {
		threads, alive := make([][]uint32, len(a.machines)), true
		for i, m := range a.machines {
			threads[i] = a.advance(m.prog, p.threads[i], p.previous, letter)
			if matched := threads[i] == nil; matched {
				alive = alive && m.wanted
			} else if len(threads[i]) == 0 && m.prog.StartCond()&syntax.EmptyBeginText != 0 {
				alive = alive && !m.wanted
			}
		}
		var next *position
		if alive {
			next = a.position(threads, context(letter))
		}
		p.next = append(p.next, next)
	}
	return p.next
}

// advance reads one character, or -1 for the end. It returns nil if the
// pattern has matched before that character.
func (a *automaton) advance(prog *syntax.Prog, threads []uint32, previous, next rune) []uint32 {
	if threads == nil {
		return nil
	}
	holds := syntax.EmptyOpContext(previous, next)
	moved, seen := []uint32{}, map[uint32]bool{}
	defer func() { a.spend(1 + len(seen)/4) }()
	for todo := append(slices.Clone(threads), uint32(prog.Start)); len(todo) > 0; todo = todo[1:] {
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		switch inst := &prog.Inst[todo[0]]; inst.Op {
		case syntax.InstMatch:
			return nil
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			if next >= 0 && inst.MatchRune(next) {
				moved = append(moved, inst.Out)
			}
		}
	}
	slices.Sort(moved)
	return slices.Compact(moved)
}
