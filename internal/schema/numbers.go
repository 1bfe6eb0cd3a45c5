package schema

import (
	"encoding/json"
	"math/big"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

// ratOf reads a number as it is spelled in a manifest: in binary, 0.3 would be
// no multiple of 0.1.
func ratOf(n json.Number) *big.Rat {
	value, ok := new(big.Rat).SetString(string(canon.Normalize(n).(json.Number)))
	if !ok {
		return new(big.Rat) // canon.Parse yields no such number
	}
	return value
}

// numberOf fails for a value that would not read back the same.
func numberOf(value *big.Rat) (json.Number, bool) {
	digits, _ := value.FloatPrec()
	n := json.Number(value.FloatString(digits))
	_, err := n.Float64()
	return n, err == nil && ratOf(n).Cmp(value) == 0
}

var one = big.NewRat(1, 1)

func (t *tableau) buildNumber() outcome {
	var low, high, step *big.Rat
	var avoided []*big.Rat // the number is a multiple of none of these
	if t.kind == kindInteger {
		step = one
	} else {
		avoided = append(avoided, one)
	}
	excluded := 0
	for _, l := range t.atoms {
		switch {
		case l.op == opEnum:
			excluded += len(l.values)
		case l.op == opMultiple && l.negated:
			avoided = append(avoided, l.number)
		case l.op == opMultiple:
			step = lcm(step, l.number)
		case l.op != opBound:
		case l.upper != l.negated && (high == nil || l.number.Cmp(high) < 0):
			high = l.number
		case l.upper == l.negated && (low == nil || l.number.Cmp(low) > 0):
			low = l.number
		}
	}
	if low != nil && high != nil && low.Cmp(high) >= 0 {
		n, _ := numberOf(low)
		return t.pick([]any{n})
	}
	if step != nil {
		if slices.ContainsFunc(avoided, func(m *big.Rat) bool { return new(big.Rat).Quo(step, m).IsInt() }) {
			return outcome{status: none}
		}
		return t.amongMultiples(step, low, high, excluded+1000)
	}
	// A true interval holds fractions without end, so finer steps reach one.
	step = big.NewRat(1, 2)
	for range 330 {
		if result := t.amongMultiples(step, low, high, excluded+8); result.status == found {
			return result
		}
		step = new(big.Rat).Quo(step, big.NewRat(10, 1))
	}
	return unsureBecause("no number that a double can hold was found between the bounds")
}

func lcm(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	ratio := new(big.Rat).Quo(a, b)
	return new(big.Rat).Mul(a, new(big.Rat).SetInt(ratio.Denom()))
}

// amongMultiples tries the multiples of step between the bounds, nearest to zero first.
func (t *tableau) amongMultiples(step, low, high *big.Rat, tries int) outcome {
	start := new(big.Rat)
	if low != nil && low.Sign() > 0 {
		start = low
	} else if high != nil && high.Sign() < 0 {
		start = high
	}
	steps := new(big.Rat).Quo(start, step)
	start = new(big.Rat).Mul(step, new(big.Rat).SetInt(new(big.Int).Quo(steps.Num(), steps.Denom())))

	result := outcome{status: none}
	for i := int64(0); i <= int64(tries) && t.spend(4); i++ {
		inside := i == 0
		for _, offset := range []int64{i, -i} {
			value := new(big.Rat).Mul(step, big.NewRat(offset, 1))
			if value.Add(value, start); low != nil && value.Cmp(low) < 0 || high != nil && value.Cmp(high) > 0 {
				continue
			}
			inside = true
			if n, exact := numberOf(value); !exact {
				result = unsureBecause("the numbers that tell the schemas apart are past what a double can hold")
			} else if picked := t.pick([]any{n}); picked.status == found {
				return picked
			}
		}
		if !inside {
			return result
		}
	}
	return result.orElse(tooCostly)
}
