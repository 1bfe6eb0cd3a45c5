package schema

import (
	"encoding/json"
	"iter"
	"math"
	"math/big"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// No string, array or object is this large, and sums of it do not overflow.
const unbounded = math.MaxInt / 4

// has reports whether the schema has a keyword that its dialect knows.
func (r reader) has(name string) bool {
	_, present := r.members[name]
	return present && r.doc.Role(name) != Annotation
}

func (r reader) placeOf(name string) string {
	return pointer.Join(r.at, name)
}

// operand returns a keyword's value if there is one, and fails the document if it is not a T.
func operand[T any](r reader, name, expected string) (value T, ok bool) {
	if !r.has(name) {
		return value, false
	}
	value, ok = r.members[name].(T)
	if !ok {
		r.fail(r.placeOf(name), "is not "+expected)
	}
	return value, ok
}

func (r reader) text(name string) (string, bool) {
	return operand[string](r, name, "a string")
}

func (r reader) array(name string) ([]any, bool) {
	return operand[[]any](r, name, "an array")
}

func (r reader) isTrue(name string) bool {
	value, _ := operand[bool](r, name, "a boolean")
	return value
}

func (r reader) number(name string) (*big.Rat, bool) {
	value, ok := operand[json.Number](r, name, "a number")
	if !ok {
		return nil, false
	}
	return ratOf(value), true
}

func (r reader) wholeNumber(name string) (int, bool) {
	value, ok := r.number(name)
	if !ok {
		return 0, false
	}
	if !value.IsInt() || value.Sign() < 0 {
		r.fail(r.placeOf(name), "is not a whole number")
		return 0, false
	}
	if value.Cmp(big.NewRat(unbounded, 1)) > 0 {
		return unbounded, true
	}
	return int(value.Num().Int64()), true
}

// subschema returns the formula under a keyword. One that is absent accepts anything.
func (r reader) subschema(name string) *node {
	if !r.has(name) {
		return r.anything
	}
	return r.schema(r.placeOf(name), r.members[name])
}

func (r reader) subschemaList(name string) []*node {
	items, ok := r.array(name)
	if !ok {
		return nil
	}
	at := r.placeOf(name)
	if len(items) == 0 {
		r.fail(at, "is empty")
	}
	var formulas []*node
	for i, item := range items {
		formulas = append(formulas, r.schema(pointer.Index(at, i), item))
	}
	return formulas
}

// entries yields the members of a keyword whose value is an object, in the order of their keys.
func (r reader) entries(name string) iter.Seq2[string, place] {
	return func(yield func(string, place) bool) {
		members, ok := operand[map[string]any](r, name, "an object")
		if !ok {
			return
		}
		at := r.placeOf(name)
		for _, key := range sortedKeys(members) {
			if !yield(key, place{at: pointer.Join(at, key), schema: members[key]}) {
				return
			}
		}
	}
}
