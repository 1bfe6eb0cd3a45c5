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
		if seed%8 == 1 {
			from = r.Union()
		}
		to := r.Edited(from)
		if seed%5 == 0 {
			to = r.Schema()
		}
		pair := NewPair(NewDocument(from), NewDocument(to))
		v := pair.Verdict()
		if pair.invalid != nil { // It refers to itself without end.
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
		if value, refuted := refute(t, r, from, to); refuted {
			text, _ := json.Marshal(value)
			t.Fatalf("seed %d: %s refutes %s", seed, text, schemas)
		}
	}
	t.Logf("%d compatible, %d broken, %d unknown", results[Compatible], results[Broken], results[Unknown])
	if results[Compatible] < *seeds/5 || results[Unknown] > *seeds/50 {
		t.Error("too few pairs are proven for this test to mean much")
	}
}

// refute tries random values for one that from accepts and to rejects.
func refute(t *testing.T, r fixture.Random, from, to map[string]any) (value any, refuted bool) {
	t.Helper()
	before, errFrom := newValidator(from)
	after, errTo := newValidator(to)
	if errFrom != nil || errTo != nil {
		t.Fatal(errFrom, errTo, from, to)
	}
	for range 300 {
		value := r.Value(2)
		wouldBeSent := r.Unlisted || fixture.DeclaredOnly(from, value)
		if wouldBeSent && accepts(before, value) && !accepts(after, value) {
			return value, true
		}
	}
	return nil, false
}
