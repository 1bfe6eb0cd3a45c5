package finding_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
)

func Example() {
	f := finding.Finding{
		Rule: finding.ParameterRequired, Fails: true, Server: "notes", Kind: finding.Tool, Name: "search_notes",
		Path: "/inputSchema/required", Message: "limit is now required", After: []byte(`["limit"]`), Witness: []byte(`{}`),
	}
	text, _ := json.Marshal(f)
	fmt.Printf("%s\n%s\n", f.Rule.Meaning(), text)
	// Output:
	// A parameter must now be given, so calls without it fail.
	// {"rule":"parameter-required","class":"breaking","fails":true,"server":"notes","tool":"search_notes","path":"/inputSchema/required","message":"limit is now required","after":["limit"],"witness":{}}
}

func TestRulesAreDistinctAndWorstFirst(t *testing.T) {
	rules := finding.Rules()
	rank := func(r finding.Rule) int { return slices.Index(finding.Classes(), r.Class()) }
	for i, rule := range rules {
		if rank(rule) < 0 || rule.Meaning() == "" || slices.Index(rules, rule) != i || i > 0 && rank(rules[i-1]) > rank(rule) {
			t.Errorf("%s is repeated, unexplained or out of order", rule)
		}
	}
}
