package schema

import (
	"encoding/json"
	"flag"
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

var seeds = flag.Int("seeds", 2000, "how many random pairs of schemas to try")

func TestNoValueRefutesCompatible(t *testing.T) {
	results := map[Result]int{}
	for seed := range uint64(*seeds) {
		r := fixture.NewRandom(seed)
		r.Unlisted = seed%2 == 0
		from := r.Schema()
		to := r.Edited(from)
		if seed%5 == 0 {
			to = r.Schema()
		}
		pair := NewPair(NewDocument(from), NewDocument(to))
		v := pair.Verdict()
		if pair.invalid != nil { // it refers to itself without end
			continue
		}
		results[v.Result]++
		schemas, _ := json.Marshal([]any{from, to})
		if v.Reason == unconfirmed {
			t.Errorf("seed %d: the solver and the validator disagree on %s", seed, schemas)
		}
		if v.Result != Compatible {
			continue
		}
		accepts, errFrom := validator(from, false)
		stillAccepts, errTo := validator(to, false)
		if errFrom != nil || errTo != nil {
			t.Fatal(seed, errFrom, errTo)
		}
		for range 300 {
			value := r.Value(2)
			if (r.Unlisted || fixture.DeclaredOnly(from, value)) && accepts.Validate(value) == nil && stillAccepts.Validate(value) != nil {
				text, _ := json.Marshal(value)
				t.Fatalf("seed %d: %s refutes %s", seed, text, schemas)
			}
		}
	}
	t.Logf("%d compatible, %d broken, %d unknown", results[Compatible], results[Broken], results[Unknown])
	if results[Compatible] < *seeds/5 || results[Unknown] > *seeds/50 {
		t.Error("too few pairs are proven for this test to mean much")
	}
}
