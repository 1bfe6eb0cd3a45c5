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

func double(n json.Number) (float64, error) {
	f, err := n.Float64()
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return 0, fmt.Errorf("number %.40s is out of range", string(n))
	}
	return f, nil
}

// spell writes an integer literal exactly, and any other number by float.
func spell(n json.Number, float func(float64) (string, error)) (string, error) {
	f, err := double(n)
	switch {
	case err != nil:
		return "", err
	case n == "-0":
		return "0", nil
	case !strings.ContainsAny(string(n), ".eE"):
		return string(n), nil
	}
	return float(f)
}

func asRead(n json.Number) (string, error) {
	_, err := double(n)
	return string(n), err
}

func jcsNumber(n json.Number) (string, error) {
	f, err := double(n)
	if err != nil {
		return "", err
	}
	return jcs.NumberToJSON(f)
}

func normalNumber(n json.Number) (string, error) { return spell(n, jcs.NumberToJSON) }

func scrollNumber(n json.Number) (string, error) { return spell(n, pythonFloat) }

func pythonFloat(f float64) (string, error) {
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(f, 'e', -1, 64), nil
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text, nil
}

func sameNumber(a, b json.Number) bool {
	if a == b {
		return true
	}
	x, y := exact(a), exact(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

func exact(n json.Number) *big.Rat {
	text, err := normalNumber(n)
	if err != nil {
		return nil
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}
