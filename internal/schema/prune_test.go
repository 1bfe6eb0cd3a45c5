package schema

import (
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

func TestAPrunedSchemaJudgesItsValueAsTheWholeDoes(t *testing.T) {
	schemas := []string{
		`{"properties":{"a":{"type":"string"},"b":{"type":"integer"}},"required":["a"],"additionalProperties":false}`,
		`{"properties":{"description":{"type":"string"},"title":false},"additionalProperties":{"type":"integer"}}`,
		`{"properties":{"a":{"$ref":"#/$defs/n","minimum":5}},"$defs":{"n":{"type":"integer"},"unused":false}}`,
		`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"a":{"$ref":"#/definitions/n","minimum":5}},"definitions":{"n":{"type":"integer"}}}`,
		`{"$ref":"#/$defs/tree","$defs":{"tree":{"properties":{"a":{"$ref":"#/$defs/tree"},"b":{"type":"string"}}}}}`,
		`{"oneOf":[{"properties":{"a":{"const":1}}},{"properties":{"b":{"const":1}}}]}`,
		`{"not":{"properties":{"a":{"type":"string"}}},"propertyNames":{"maxLength":1}}`,
		`{"properties":{"a":{"items":{"properties":{"b":{"type":"string","format":"uri"}}}}}}`,
		`{"const":{"description":1}}`,
	}
	values := []string{
		`{}`, `1`, `{"a":1}`, `{"a":"x"}`, `{"a":7,"b":1}`, `{"a":"x","c":1}`, `{"description":1}`, `{"title":"x"}`,
		`{"a":{"a":{"b":1}}}`, `{"a":[{"b":1}]}`, `{"a":[{"b":"no uri"}]}`,
	}
	for _, text := range schemas {
		doc := NewDocument(fixture.JSON(t, text))
		whole, err := newValidator(doc.Root)
		if err != nil || !doc.plainlyValid() {
			t.Fatalf("%s is not plain: %v", text, err)
		}
		for _, valueText := range values {
			value := fixture.JSON(t, valueText)
			pruned, err := newPrunedValidator(doc.prunedFor(value))
			if err != nil || accepts(pruned, value) != accepts(whole, value) {
				t.Errorf("%s on %s: the whole says %v; %v", text, valueText, accepts(whole, value), err)
			}
		}
	}
}
