package clients

import (
	"reflect"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
)

// What the strict parser accepts must mean the same with slips allowed.
func FuzzParseWithSlips(f *testing.F) {
	f.Add(`{"a": [1.10, true, null, {"b": "\u00e9"}], "c": {}}`)
	f.Add(`{"a": 1, "a": "\ud800"}`)
	f.Add(`[1] 2`)
	f.Fuzz(func(t *testing.T, input string) {
		text, err := canon.Text([]byte(input))
		if err != nil || len(text) > maxSlips {
			return
		}
		got, _, ok := parseWithSlips(text)
		want, err := canon.Parse(text)
		if err == nil && (!ok || !reflect.DeepEqual(got, want)) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
