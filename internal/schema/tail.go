package schema

import (
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ssx-mcp/ssx/internal/longarray"
)

// A tail is the later items of a long array, which are checked a slice at a time.
type tail struct {
	path    []string
	array   *longarray.Array
	schemas []*jsonschema.Schema // Each item must satisfy all of them.
}

// cutTails returns a plain value. A long array in it has only its head, if its
// tail can be checked apart, and is whole if not.
func (c *Checker) cutTails(value any, exactKeys bool) (plain any, tails []tail) {
	plain = longarray.Replace(value, func(path []string, array *longarray.Array) []any {
		if exactKeys || c.dependsOnScope() {
			return array.Items()
		}
		schemas, ok := itemSchemas(c.validator, path, array)
		if !ok {
			return array.Items()
		}
		tails = append(tails, tail{path: path, array: array, schemas: schemas})
		return array.Head
	})
	// Every run should name the same failure.
	slices.SortFunc(tails, func(a, b tail) int { return slices.Compare(a.path, b.path) })
	return plain, tails
}

// checkTail takes the work on the items from what is left for the whole value.
func (c *Checker) checkTail(t tail, left *budget) *Misfit {
	// The way to the array has been paid for with the head, so each slice gets that back.
	afterWay := fullBudget()
	if affordable := c.charge(&afterWay, t.inPlace([]any{})); !affordable {
		return tooMuchWork()
	}

	index := len(t.array.Head)
	for items := range t.array.Tail() {
		left.steps += stepsPerValue - afterWay.steps
		left.cost += stepsPerValue - afterWay.cost
		if affordable := c.charge(left, t.inPlace(items)); !affordable {
			return tooMuchWork()
		}
		for _, item := range items {
			if misfit := t.checkItem(index, item); misfit != nil {
				return misfit
			}
			index++
		}
	}
	return nil
}

// inPlace returns a value that has the items at the array's path, and nothing else.
func (t tail) inPlace(items []any) any {
	var value any = items
	for _, key := range slices.Backward(t.path) {
		value = map[string]any{key: value}
	}
	return value
}

func (t tail) checkItem(index int, item any) *Misfit {
	for _, schema := range t.schemas {
		if failure := firstFailure(schema, item); failure != nil {
			failure.InstanceLocation = slices.Concat(t.path, []string{strconv.Itoa(index)}, failure.InstanceLocation)
			return misfitOf(failure)
		}
	}
	return nil
}
