package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// Hashes are written by one library and checked by another, so the two must never differ.
func TestCheckHashesAsBuildDoes(t *testing.T) {
	// These are the characters at which escaping or the order of keys changes.
	edges := []rune("a\x00\x1f\"\\/<&\x7f\u0080\u2028\ud7ff\ue000\ufffd\uffff\U00010000\U0010ffff")
	texts := rapid.OneOf(rapid.StringOf(rapid.SampledFrom(edges)), rapid.String())
	numbers := rapid.OneOf(
		rapid.SampledFrom([]string{"-0", "-0.0", "1e21", "1e-7", "1e-999", "9007199254740993", strings.Repeat("9", 30)}),
		rapid.Map(rapid.Int64(), func(n int64) string { return strconv.FormatInt(n, 10) }),
		rapid.Map(rapid.Float64(), func(f float64) string { return strconv.FormatFloat(f, 'e', -1, 64) }),
	)
	values := rapid.OneOf(texts.AsAny(), rapid.Map(numbers, func(n string) any { return json.Number(n) }))
	rapid.Check(t, func(t *rapid.T) {
		schema := rapid.MapOfN(texts, values, 10, 30).Draw(t, "schema")
		want, _ := canon.JCS(schema)
		got, err := fastJCS(schema)
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %s (%v), want %s", got, err, want)
		}
	})
}

func TestEveryToolOfALongListIsHashed(t *testing.T) {
	m := build(t, string(fixture.Tools(300, false)))
	for i, tool := range m.Surface().Tools {
		schema, _ := canon.JCS(tool["inputSchema"])
		if m.entries[i]["input_schema_hash"] != canon.Digest(schema) {
			t.Errorf("entry %d is %v", i, m.entries[i])
		}
	}
	if err := m.Check(); err != nil {
		t.Error(err)
	}
}

func TestBuildNamesTheFirstBadTool(t *testing.T) {
	s := new(Surface)
	for i := range 300 {
		tool := Definition{"name": fmt.Sprintf("t%03d", i)}
		if i >= 63 {
			tool["inputSchema"] = json.Number("1e999")
		}
		s.Tools = append(s.Tools, tool)
	}
	_, err := Build(s, Release{})
	if !strings.Contains(fmt.Sprint(err), `tool "t063": number 1e999 is out of range`) {
		t.Error(err)
	}
}
