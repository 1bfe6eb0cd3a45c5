package schema

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// oddValues are right for some keywords and just wrong for others.
const oddValues = `[
	null, true, false, 0, 1, -1, -0, 1.0, 1.5, 1e2, 18446744073709551616,
	"", "a", "string", "text", "#", "#/gone", "other.json", "^[a-z]+$", "(", "a{2,1}", "^(?=a)(", "\\p{Gone}",
	"http://json-schema.org/draft-04/schema#", "http://json-schema.org/draft-07/schema#",
	[], ["a"], ["a", "a"], ["a", 1], ["string", "null"], ["null", "null"], [1, 2], [1, 1.0], [0, -0],
	[null, null], [[], []], [{}, {}], [true],
	{}, {"a": 1}, {"a": ["b"]}, {"(": {}}
]`

// A sloppyWriter makes schemas that pair any keyword with any value.
type sloppyWriter struct {
	*rand.Rand
	names  []string
	values []any
}

func newSloppyWriter(t *testing.T) sloppyWriter {
	annotations := strings.Fields(`title description default examples deprecated readOnly writeOnly
		$comment $vocabulary contentEncoding contentMediaType contentSchema x-note`)
	return sloppyWriter{
		Rand:   rand.New(rand.NewPCG(1, 0)),
		names:  slices.Concat(sortedKeys(keywords), annotations),
		values: fixture.JSON(t, oddValues).([]any),
	}
}

func (w sloppyWriter) schema() map[string]any {
	schema := map[string]any{}
	for range 1 + w.IntN(2) {
		name := w.names[w.IntN(len(w.names))]
		schema[name] = w.value()
	}
	return schema
}

// referring returns a schema whose references may dangle, or loop with or without stepping into a value.
func (w sloppyWriter) referring() any {
	switch w.IntN(7) {
	case 0:
		return map[string]any{"not": w.referring()}
	case 1:
		return map[string]any{"anyOf": []any{true, w.referring()}}
	case 2:
		return map[string]any{"items": w.referring()}
	case 3, 4:
		return map[string]any{"$ref": "#/$defs/" + []string{"a", "b", "a", "b", "gone"}[w.IntN(5)]}
	}
	return map[string]any{}
}

func (w sloppyWriter) value() any {
	switch w.IntN(10) {
	case 0:
		return w.schema()
	case 1:
		return []any{w.schema()}
	case 2:
		return map[string]any{"a": w.schema()}
	}
	return w.values[w.IntN(len(w.values))]
}

func TestFullCheckAcceptsWhatIsPlainlyValid(t *testing.T) {
	dialects := []string{
		"http://json-schema.org/draft-04/schema#",
		"http://json-schema.org/draft-07/schema#",
		"https://json-schema.org/draft/2020-12/schema",
		"https://example.com/mine",
	}
	writer := newSloppyWriter(t)
	accepted := 0
	check := func(schema map[string]any) {
		for _, dialect := range dialects {
			schema["$schema"] = dialect
			if !NewDocument(schema).plainlyValid() {
				continue
			}
			accepted++
			if err := NewDocument(schema).vetFully(); err != nil {
				text, _ := json.Marshal(schema)
				t.Fatalf("%s passes as plainly valid, but %v", text, err)
			}
		}
	}
	for _, name := range writer.names {
		for _, value := range writer.values {
			check(map[string]any{name: value})
		}
	}
	for range 5 * *seeds {
		check(map[string]any{"$defs": map[string]any{"a": writer.referring(), "b": writer.referring()}, "not": writer.referring()})
	}
	for range 20 * *seeds {
		check(writer.schema())
	}
	for seed := range uint64(*seeds) {
		check(fixture.NewRandom(seed).Schema())
	}
	t.Logf("%d are plainly valid", accepted)
	if accepted < *seeds {
		t.Error("too few schemas are plainly valid for this test to mean much")
	}
}

func TestVetLimitsPlainSchemasToo(t *testing.T) {
	properties := map[string]any{}
	for i := range maxSubschemas {
		properties[strconv.Itoa(i)] = true
	}
	err := NewDocument(map[string]any{"properties": properties}).Vet()
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v, want the limit on subschemas", err)
	}
}

// schemasOf returns the input and output schemas in a list of tools.
func schemasOf(tools any) []any {
	var schemas []any
	for _, tool := range tools.([]any) {
		for _, member := range []string{"inputSchema", "outputSchema"} {
			if schema, ok := tool.(map[string]any)[member]; ok {
				schemas = append(schemas, schema)
			}
		}
	}
	return schemas
}

func TestMostRealSchemasArePlainlyValid(t *testing.T) {
	var schemas []any
	for _, path := range slices.Concat(fixture.Shared(t, "corpus/*.json"), fixture.Shared(t, "corpus/*/*.json")) {
		capture := fixture.JSON(t, fixture.Read(t, path)).(map[string]any)
		schemas = append(schemas, schemasOf(capture["tools"])...)
	}
	plain := 0
	for _, schema := range schemas {
		if !NewDocument(schema).plainlyValid() {
			continue
		}
		plain++
		if err := NewDocument(schema).vetFully(); err != nil {
			t.Error(err)
		}
	}
	t.Logf("%d of %d are plainly valid", plain, len(schemas))
	if plain < len(schemas)*9/10 {
		t.Error("too many real schemas need the full check")
	}
}

// BenchmarkVet measures both schemas of one usual tool.
func BenchmarkVet(b *testing.B) {
	schemas := schemasOf(fixture.JSON(b, fixture.Tools(1, false)))
	measure := func(vet func(*Document) error) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				for _, schema := range schemas {
					if err := vet(NewDocument(schema)); err != nil {
						b.Fatal(err)
					}
				}
			}
		}
	}
	b.Run("quick", measure((*Document).Vet))
	b.Run("full", measure((*Document).vetFully))
}
