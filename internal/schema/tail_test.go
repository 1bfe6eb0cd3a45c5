package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/longarray"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// inSlices parses a value so that its arrays have slices of about so many bytes.
func inSlices(t *testing.T, text string, sliceSize int) any {
	t.Helper()
	root, err := longarray.Parse([]byte(`{"value":`+text+`}`), "value", sliceSize)
	if err != nil {
		t.Fatal(err)
	}
	return root.(map[string]any)["value"]
}

func checkerOf(t *testing.T, text string) *Checker {
	t.Helper()
	schema, err := canon.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	checker, err := NewChecker(schema)
	if err != nil {
		t.Fatal(err)
	}
	return checker
}

func TestSlicedAndWholeVerdictsAgree(t *testing.T) {
	fitting, refused := 0, 0
	for seed := range uint64(*seeds / 10) {
		r := fixture.NewRandom(seed)
		schema := schemaWithArray(r)
		checker, err := NewChecker(schema)
		if err != nil {
			continue
		}
		for range 50 {
			value := map[string]any{"a": longItems(r), "b": longItems(r)}
			text, _ := json.Marshal(value)
			sliced := inSlices(t, string(text), 1+r.IntN(8))
			want := checker.Check(value, false)
			if got := checker.Check(sliced, false); (got == nil) != (want == nil) {
				schemaText, _ := json.Marshal(schema)
				t.Fatalf("seed %d: %s under %s: got %v, want %v", seed, text, schemaText, got, want)
			}
			heads, tails := checker.cutTails(sliced, false)
			switch {
			case len(tails) > 0 && want == nil:
				fitting++
			case len(tails) > 0 && checker.Check(heads, false) == nil:
				refused++
			}
		}
	}
	t.Logf("with a tail, %d values fit, and %d were refused for that alone", fitting, refused)
	if fitting < *seeds/2 || refused < *seeds/50 {
		t.Error("too few tails were checked for this test to mean much")
	}
}

// schemaWithArray returns a random schema that mostly has something to say of the items of a.
func schemaWithArray(r fixture.Random) map[string]any {
	root, array := r.Schema(), r.Schema()
	if r.IntN(2) == 0 {
		root = map[string]any{"$defs": root["$defs"]}
	}
	if r.IntN(4) > 0 {
		array["items"] = r.Schema()
	}
	other := []any{map[string]any{"type": "null"}, r.Schema()}[r.IntN(2)]
	combinator := []string{"allOf", "anyOf", "oneOf"}[r.IntN(3)]
	combined := map[string]any{combinator: []any{array, other}}
	root["properties"] = map[string]any{"a": []any{array, combined}[r.IntN(2)]}
	if r.IntN(4) == 0 {
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	}
	return root
}

// longItems repeats one item, so that the head often fits where a later item does not.
func longItems(r fixture.Random) []any {
	usual := r.Value(1)
	items := []any{usual, usual, usual, usual, usual}
	items[r.IntN(len(items))] = r.Value(1)
	return items[:2+r.IntN(4)]
}

func TestWhichArraysAreSliced(t *testing.T) {
	const (
		draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
		small  = `{"items":{"maximum":2}}`
		large  = `{"items":{"minimum":2}}`
	)
	of := func(array string) string { return `"properties":{"a":` + array + `}` }
	cases := []struct {
		schema       string
		sliced, fits bool
	}{
		{schema: of(small), sliced: true},
		{schema: draft7 + of(small), sliced: true},
		{schema: `"additionalProperties":` + small, sliced: true},
		{schema: of(`{"$ref":"#/$defs/s"}`) + `,"$defs":{"s":` + small + `}`, sliced: true},
		{schema: of(`{"anyOf":[{"type":"null"},` + small + `]}`), sliced: true},
		{schema: of(`{"minItems":1,"maxItems":4}`), sliced: true, fits: true},
		{
			schema: draft7 + of(`{"$ref":"#/definitions/any","items":false}`) + `,"definitions":{"any":{}}`,
			sliced: true, fits: true,
		},
		{schema: of(`{"minItems":4}`), fits: true},
		{schema: of(`{"maxItems":3}`)},
		{schema: of(`{"uniqueItems":true}`)},
		{schema: of(`{"contains":{"const":3}}`), fits: true},
		{schema: of(`{"prefixItems":[true,false]}`)},
		{schema: draft7 + of(`{"items":[true,false]}`)},
		{schema: of(`{"unevaluatedItems":{"maximum":2}}`)},
		{schema: of(`{"anyOf":[` + small + `,` + large + `]}`)},
		{schema: of(`{"oneOf":[` + small + `,` + large + `]}`)},
		{schema: of(`{"not":` + small + `}`), fits: true},
		{schema: of(`{"if":` + small + `,"else":false}`)},
		{schema: `"const":{"a":[1]}`},
		{schema: `"enum":[{"a":[1]}]`},
		{schema: `"patternProperties":{"a":` + small + `}`},
		{schema: `"unevaluatedProperties":` + small},
		{schema: `"dependentSchemas":{"a":{` + of(small) + `}}`},
		{schema: draft7 + `"dependencies":{"a":{` + of(small) + `}}`},
		{schema: of(`{"items":{"$dynamicRef":"#n"}}`) + `,"$defs":{"n":{"$dynamicAnchor":"n","maximum":2}}`},
	}
	for _, c := range cases {
		checker := checkerOf(t, "{"+c.schema+"}")
		value := inSlices(t, `{"a":[1,2,3,1]}`, 1)
		_, tails := checker.cutTails(value, false)
		misfit := checker.Check(value, false)
		if (len(tails) > 0) != c.sliced || (misfit == nil) != c.fits {
			t.Errorf("%s: got %d tails and the misfit %v", c.schema, len(tails), misfit)
		}
	}
}

func TestMisfitInATailHasItsPlace(t *testing.T) {
	checker := checkerOf(t, `{"properties":{"a":{"items":{"properties":{"id":{"type":"integer"}}}}}}`)
	const value = `{"a":[{},{},{},{"id":"x"}]}`
	got := checker.Check(inSlices(t, value, 3), false)
	want := checker.Check(inSlices(t, value, canon.MaxSize), false)
	if want == nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestKeysInATailAreExact(t *testing.T) {
	checker := checkerOf(t, `{"items":{"properties":{"id":true}}}`)
	if misfit := checker.Check(inSlices(t, `[{},{},{"ID":1}]`, 1), true); misfit == nil {
		t.Error("a key in the wrong case passed")
	}
}

func TestSlicesShareOneBudget(t *testing.T) {
	checker := checkerOf(t, `{"properties":{"a":{"items":{"type":"integer","minimum":0}}}}`)
	const text = `{"a":[1,2,3,4,5,6,7]}`
	want := fullBudget()
	checker.charge(&want, inSlices(t, text, canon.MaxSize))

	heads, tails := checker.cutTails(inSlices(t, text, 3), false)
	got := fullBudget()
	checker.charge(&got, heads)
	if misfit := checker.checkTail(tails[0], &got); misfit != nil || got != want {
		t.Errorf("got %v and the budget %v, want %v", misfit, got, want)
	}
}

func TestCostlyTailIsRefused(t *testing.T) {
	// Each definition doubles the work on an item that is an array.
	definitions := `"d30":{"type":"integer"}`
	for i := range 30 {
		definitions += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/$defs/d%[2]d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i+1)
	}
	checker := checkerOf(t, `{"items":{"items":{"$ref":"#/$defs/d0"}},"$defs":{`+definitions+`}}`)
	misfit := checker.Check(inSlices(t, `[1,2,[3]]`, 1), false)
	if misfit == nil || !strings.Contains(misfit.Rule, "limit") {
		t.Errorf("got %v", misfit)
	}
}

// A keyword that a later release of the library adds could relate one item to another.
func TestEveryKeywordOfTheValidatorIsKnown(t *testing.T) {
	if fields := reflect.TypeFor[jsonschema.Schema]().NumField(); fields != 69 {
		t.Errorf("the validator's schema now has %d fields; see whether itemSchemas must heed a new one", fields)
	}
}
