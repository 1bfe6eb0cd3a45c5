package clients

import (
	"reflect"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
)

// What the strict parser accepts must mean the same with ambiguities allowed.
func FuzzParseLeniently(f *testing.F) {
	f.Add(`{"a": [1.10, true, null, {"b": "\u00e9"}], "c": {}}`)
	f.Add(`{"a": 1, "a": "\ud800"}`)
	f.Add(`[1] 2`)
	f.Add("0\x00\x00\x00")
	f.Fuzz(func(t *testing.T, input string) {
		text, err := canon.Text([]byte(input))
		if err != nil || len(text) > maxAmbiguities {
			return
		}
		got, _, ok := parseLeniently(text)
		want, err := canon.Parse([]byte(input))
		if err == nil && (!ok || !reflect.DeepEqual(got, want)) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
