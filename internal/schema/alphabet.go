package schema

import (
	"fmt"
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// Readable characters come first, so that they stand for their sets in a witness.
const preferredLetters = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" +
	"-_. !\"#$%&'()*+,/:;<=>?@[\\]^`{|}~é\n\x00\ue000"

// alphabet returns one letter from each set of characters that the machines
// cannot tell apart. A search over these alone is still exhaustive.
func (s *solver) alphabet(machines []machine) []rune {
	tests := s.characterTests(machines)
	candidates := []rune(preferredLetters)
	for _, test := range tests {
		candidates = append(candidates, edgesOf(test)...)
	}

	var letters []rune
	seen := map[string]bool{}
	for _, r := range candidates {
		if !utf8.ValidRune(r) || !s.spend(1+len(tests)/8) {
			continue
		}
		answers := []byte{byte(anchorClass(r))}
		for _, test := range tests {
			answers = append(answers, bit(test.MatchRune(r)))
		}
		if !seen[string(answers)] {
			seen[string(answers)] = true
			letters = append(letters, r)
		}
	}
	return letters
}

// characterTests returns the distinct instructions that read a character.
func (s *solver) characterTests(machines []machine) []*syntax.Inst {
	var tests []*syntax.Inst
	seen := map[string]bool{}
	for _, m := range machines {
		s.spend(len(m.program.Inst))
		for i := range m.program.Inst {
			inst := &m.program.Inst[i]
			if len(inst.Rune) == 0 {
				continue
			}
			key := fmt.Sprint(inst.Arg, inst.Rune)
			if !seen[key] {
				seen[key] = true
				tests = append(tests, inst)
			}
		}
	}
	return tests
}

// edgesOf returns the characters at which a test may change its answer.
func edgesOf(test *syntax.Inst) []rune {
	var edges []rune
	for _, r := range test.Rune {
		edges = append(edges, r, r+1)
	}
	if len(test.Rune) == 1 { // A single character may match in any case.
		letter := test.Rune[0]
		for r := unicode.SimpleFold(letter); r != letter; r = unicode.SimpleFold(r) {
			edges = append(edges, r, r+1)
		}
	}
	return edges
}

// anchorClass returns one character for all those that ^, $ and \b treat as they do r.
func anchorClass(r rune) rune {
	switch {
	case syntax.IsWordChar(r):
		return 'a'
	case r == '\n':
		return r
	}
	return ' '
}
