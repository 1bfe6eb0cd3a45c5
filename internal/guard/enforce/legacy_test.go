package enforce

import (
	"testing"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

func TestForLegacyClient(t *testing.T) {
	const input = `"inputSchema":{"type":"object"}`
	wrapping := func(inner string) string {
		return input + `,"outputSchema":{"type":"object","required":["result"],"properties":{"result":` + inner + "}}"
	}
	for name, c := range map[string]struct{ signed, want string }{
		"an accepted form": {signed: wrapping(`{"type":"array"}`), want: wrapping(`{"type":"array"}`)},
		"no schemas":       {signed: `"outputSchema":null`, want: input},
		"input of no type": {signed: `"inputSchema":{"title":"A"}`, want: `"inputSchema":{"type":"object","title":"A"}`},
		"true and false": {
			signed: `"inputSchema":{"type":"object","properties":{"a":true,"b":false}},"outputSchema":true`,
			want: `"inputSchema":{"type":"object","properties":{"a":{},"b":{"not":{}}}},` +
				`"outputSchema":{"type":"object","required":["result"],"properties":{"result":{}}}`,
		},
		"an array with references": {
			signed: input + `,"outputSchema":{"items":{"$ref":"#/$defs/a"},"$defs":{"a":{"$ref":"#"}}}`,
			want: wrapping(`{"items":{"$ref":"#/properties/result/$defs/a"},` +
				`"$defs":{"a":{"$ref":"#/properties/result"}}}`),
		},
		"a reference without a target": {signed: wrapping(`{"$ref":"#/$defs/gone"}`), want: wrapping(`{}`)},
	} {
		t.Run(name, func(t *testing.T) {
			signed := fixture.JSON(t, "{"+c.signed+"}").(map[string]any)
			if got := ForLegacyClient(signed); !canon.Equal(got, fixture.JSON(t, "{"+c.want+"}")) {
				t.Errorf("got %v", got)
			}
			if !canon.Equal(signed, fixture.JSON(t, "{"+c.signed+"}")) {
				t.Errorf("the signed definition is now %v", signed)
			}
		})
	}
}
