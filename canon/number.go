package canon

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/gowebpki/jcs"
)

// toDouble returns the double nearest to n, or an error if there is none.
func toDouble(n json.Number) (float64, error) {
	f, err := n.Float64()
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return 0, fmt.Errorf("number %.40s is out of range", string(n))
	}
	return f, nil
}

// isInteger goes by the spelling, so 1.0 and 1e2 are not integers.
func isInteger(n json.Number) bool {
	return !strings.ContainsAny(string(n), ".eE")
}

// normalInteger keeps every digit, even where a double could not.
func normalInteger(n json.Number) json.Number {
	if n == "-0" {
		return "0"
	}
	return n
}

// normalNumber spells n as [Normalize] does.
func normalNumber(n json.Number) (json.Number, error) {
	f, err := toDouble(n)
	if err != nil {
		return "", err
	}
	if isInteger(n) {
		return normalInteger(n), nil
	}
	text, err := jcs.NumberToJSON(f)
	return json.Number(text), err
}

// scrollNumber spells n, whose double is f, as Python does.
func scrollNumber(n json.Number, f float64) json.Number {
	if isInteger(n) {
		return normalInteger(n)
	}
	size := math.Abs(f)
	if size != 0 && (size < 1e-4 || size >= 1e16) {
		return json.Number(strconv.FormatFloat(f, 'e', -1, 64))
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return json.Number(text)
}

func equalNumbers(a, b json.Number) bool {
	if a == b {
		return true
	}
	x, y := exactValue(a), exactValue(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

// exactValue returns the value of n's normal spelling, or nil if n is out of range.
func exactValue(n json.Number) *big.Rat {
	normal, err := normalNumber(n)
	if err != nil {
		return nil
	}
	value, _ := new(big.Rat).SetString(string(normal))
	return value
}
