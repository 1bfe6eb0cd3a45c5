package schema

import "fmt"

// build finds a value for the atoms alone, whatever the choices ask.
func (s *search) build() outcome {
	result := s.buildOfKind()
	for _, atom := range s.atoms {
		switch {
		case atom.op == opFlaw && s.isFiller && !atom.negated:
			result = result.dependingOn(outcome{status: presumed, reason: atom.name})
		case atom.op == opOpaque || atom.op == opFlaw:
			result = result.doubted(atom.name)
		case atom.op == opFormat && atom.negated: // A witness must not rest on a format.
			reason := fmt.Sprintf("only some validators enforce the format %.60q", atom.name)
			result = result.dependingOn(unsureBecause(reason))
		}
	}
	return result
}

func (s *search) buildOfKind() outcome {
	for _, atom := range s.atoms {
		if atom.op == opEnum && !atom.negated {
			return s.firstThatFits(atom.values...)
		}
	}
	switch s.kind {
	case kindNull:
		return s.firstThatFits(nil)
	case kindBoolean:
		return s.firstThatFits(false, true)
	case kindString:
		return s.buildString()
	case kindArray:
		return s.buildArray()
	case kindObject:
		return s.buildObject()
	}
	return s.buildNumber()
}

func (s *search) firstThatFits(scalars ...any) outcome {
	for _, value := range scalars {
		if kindOf(value) == s.kind && s.fits(value) {
			return foundValue(value)
		}
	}
	return noValue
}

// fits reports whether a scalar satisfies the atoms that can be decided.
func (s *search) fits(scalar any) bool {
	value := s.evaluator(scalar)
	for _, atom := range s.atoms {
		if value.meets(atom) == no {
			return false
		}
	}
	return true
}

// allowedSizes returns the sizes that the atoms allow a string, an array or an object.
func (s *search) allowedSizes() span {
	sizes := anyCount
	for _, atom := range s.atoms {
		if atom.op == opSize {
			sizes = sizes.narrow(atom)
		}
	}
	return sizes
}

// A span is a range of counts that includes both its ends.
type span struct {
	least, most int
}

var anyCount = span{least: 0, most: unbounded}

func (s span) isEmpty() bool {
	return s.least > s.most
}

// narrow applies a condition on an opSize or opContains.
func (s span) narrow(c condition) span {
	switch {
	case c.upper && c.negated:
		s.least = max(s.least, c.count+1)
	case c.upper:
		s.most = min(s.most, c.count)
	case c.negated:
		s.most = min(s.most, c.count-1)
	default:
		s.least = max(s.least, c.count)
	}
	return s
}

// A subset picks from a short list, with one bit for each index.
type subset int

// subsetsOf returns how many subsets a list has, so that a range over it visits each.
func subsetsOf(length int) subset {
	return 1 << length
}

func (s subset) has(index int) bool {
	return s&(1<<index) != 0
}
