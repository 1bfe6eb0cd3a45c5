package schema

import (
	"encoding/json"
	"math/big"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	// So many multiples are tried, beyond one for each value that is excluded.
	multiplesToTry = 1000
	fractionsToTry = 8 // for each decimal place

	maxDecimalPlaces = 330 // A double has none beyond.
)

// ratOf reads a number as it is spelled in a manifest: in binary, 0.3 would be
// no multiple of 0.1.
func ratOf(n json.Number) *big.Rat {
	spelled := canon.Normalize(n).(json.Number)
	value, ok := new(big.Rat).SetString(string(spelled))
	if !ok {
		return new(big.Rat) // canon.Parse yields no such number.
	}
	return value
}

// numberOf spells a value, and reports whether that would read back the same.
func numberOf(value *big.Rat) (n json.Number, exact bool) {
	digits, _ := value.FloatPrec()
	n = json.Number(value.FloatString(digits))
	_, err := n.Float64()
	return n, err == nil && ratOf(n).Cmp(value) == 0
}

func isMultiple(value, of *big.Rat) bool {
	return new(big.Rat).Quo(value, of).IsInt()
}

func times(value *big.Rat, factor *big.Int) *big.Rat {
	return new(big.Rat).Mul(value, new(big.Rat).SetInt(factor))
}

func leastCommonMultiple(a, b *big.Rat) *big.Rat {
	ratio := new(big.Rat).Quo(a, b)
	return times(a, ratio.Denom())
}

// A numberPlan is what the atoms ask of a number. It only says where to look:
// each number that is tried is then checked against the atoms themselves.
type numberPlan struct {
	low, high     *big.Rat   // taken as inclusive; nil if there is none
	step          *big.Rat   // the number is a multiple of it; nil if there is none
	notMultipleOf []*big.Rat // the number is a multiple of none of these
	excluded      int        // how many single values are ruled out
}

func (s *search) buildNumber() outcome {
	var p numberPlan
	if s.kind == kindInteger {
		p.step = big.NewRat(1, 1)
	} else {
		p.notMultipleOf = []*big.Rat{big.NewRat(1, 1)}
	}
	for _, atom := range s.atoms {
		p.add(atom)
	}

	if p.low != nil && p.high != nil && p.low.Cmp(p.high) >= 0 { // At most one number is in range.
		only, _ := numberOf(p.low)
		return s.firstThatFits(only)
	}
	if p.step == nil {
		return s.anyFraction(p)
	}
	for _, avoided := range p.notMultipleOf {
		if isMultiple(p.step, avoided) {
			return noValue
		}
	}
	return s.amongMultiples(p, p.excluded+multiplesToTry)
}

func (p *numberPlan) add(c condition) {
	switch c.op {
	case opEnum: // It is negated, or the number would be picked from it.
		p.excluded += len(c.values)
	case opMultiple:
		switch {
		case c.negated:
			p.notMultipleOf = append(p.notMultipleOf, c.number)
		case p.step == nil:
			p.step = c.number
		default:
			p.step = leastCommonMultiple(p.step, c.number)
		}
	case opBound:
		isCeiling := c.upper != c.negated // A minimum that must fail is a maximum.
		if isCeiling && p.notAbove(c.number) {
			p.high = c.number
		}
		if !isCeiling && p.notBelow(c.number) {
			p.low = c.number
		}
	}
}

// anyFraction tries ever finer steps. A true interval holds fractions without
// end, so a failure here proves nothing.
func (s *search) anyFraction(p numberPlan) outcome {
	p.step = big.NewRat(1, 2)
	for range maxDecimalPlaces {
		result := s.amongMultiples(p, p.excluded+fractionsToTry)
		if result.status == found {
			return result
		}
		p.step = new(big.Rat).Quo(p.step, big.NewRat(10, 1))
	}
	return unsureBecause("no number that a double can hold was found between the bounds")
}

// amongMultiples tries the multiples of the step that are in range, nearest to
// zero first. They are ruled out only if it gets to both ends of the range.
func (s *search) amongMultiples(p numberPlan, tries int) outcome {
	start := p.firstMultiple()
	result := noValue
	for distance := range int64(tries) + 1 {
		if !s.spend(4) {
			break
		}
		anyInRange := distance == 0 // The start itself may lie just outside.
		for _, offset := range []int64{distance, -distance} {
			value := times(p.step, big.NewInt(offset))
			value.Add(value, start)
			if !p.inRange(value) {
				continue
			}
			anyInRange = true
			n, exact := numberOf(value)
			if !exact {
				result = unsureBecause("the numbers that tell the schemas apart are past what a double can hold")
			} else if kindOf(n) == s.kind && s.fits(n) {
				return foundValue(n)
			}
		}
		if !anyInRange {
			return result
		}
	}
	return result.orElse(tooCostly)
}

// firstMultiple rounds the point of the range that is nearest to zero to a multiple, toward zero.
func (p *numberPlan) firstMultiple() *big.Rat {
	nearest := new(big.Rat)
	if p.low != nil && p.low.Sign() > 0 {
		nearest = p.low
	} else if p.high != nil && p.high.Sign() < 0 {
		nearest = p.high
	}
	steps := new(big.Rat).Quo(nearest, p.step)
	wholeSteps := new(big.Int).Quo(steps.Num(), steps.Denom())
	return times(p.step, wholeSteps)
}

func (p *numberPlan) inRange(value *big.Rat) bool {
	return p.notBelow(value) && p.notAbove(value)
}

func (p *numberPlan) notBelow(value *big.Rat) bool {
	return p.low == nil || value.Cmp(p.low) >= 0
}

func (p *numberPlan) notAbove(value *big.Rat) bool {
	return p.high == nil || value.Cmp(p.high) <= 0
}
