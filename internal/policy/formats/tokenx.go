package formats

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// TokenX publishes only a schema, so what each role may do is ssx's reading.
var effectByRole = map[string]string{
	"repo_reader": "none", "repo_reviewer": "none", "test_runner": "reversible", "file_editor": "reversible", "implementer": "consequential",
}

var (
	profile = d.Word("economy", "standard", "deep")
	effort  = d.Word("low", "medium", "high", "xhigh", "max", "ultra")

	tokenXShape = d.Object(d.Fields{
		"schemaVersion": d.Integer(2, 2),
		"decisionId":    d.Matching(`^tx_[a-f0-9]{24}$`),
		"allowed":       d.Bool,
		"assignments": d.Object(d.Fields{"*": d.Object(d.Fields{
			"model":           d.Text(1, d.NoMost),
			"profileKey":      profile,
			"reasoningEffort": effort,
			"role":            d.Word(slices.Sorted(maps.Keys(effectByRole))...),
			"taskName":        d.All(d.Text(0, 64), d.Matching(`^tx_a[1-9][0-9]*_[a-f0-9]{24}_[a-z0-9_]+$`)),
			"objectiveKey":    d.Word("repo_map", "independent_review", "focused_test", "scoped_file_edit", "implementation_slice"),
			"evidenceKey":     d.Word("facts_with_references", "ranked_findings", "command_results", "allowed_file_diff", "diff_and_verification"),
		})}),
		"dynamicEnabled":   d.Bool,
		"model":            d.OrNull(d.Text(0, d.NoMost)),
		"parentProfileKey": profile,
		"reasoningEffort":  d.OrNull(effort),
		"maxCalls":         d.Integer(1, 4),
		"denyNested":       d.Is("true", func(v any) bool { return v == true }),
	})
)

// An Assignment is what a TokenX agent policy lets one agent do. Every valid
// policy has denyNested set.
type Assignment struct {
	Allowed   bool
	Role      string
	MaxEffect string
	Warning   string
}

// ReadAssignment validates a whole agent policy, and returns one of its assignments.
func ReadAssignment(policy d.Doc, key string) (*Assignment, error) {
	if problems := policy.Check(tokenXShape); problems != nil {
		return nil, d.Join(problems)
	}
	all := policy.Get("/assignments").Members()
	a := &Assignment{Allowed: policy.Members()["allowed"] == true, Role: policy.Text(pointer.Join("/assignments", key) + "/role")}
	if a.Role == "" && a.Allowed {
		return nil, fmt.Errorf("%s has no assignment %q; it has: %s", policy.File, key, strings.Join(slices.Sorted(maps.Keys(all)), ", "))
	}
	a.MaxEffect = effectByRole[a.Role]
	if most, _ := policy.Members()["maxCalls"].(json.Number).Float64(); float64(len(all)) > most {
		a.Warning = fmt.Sprintf("%s: %d assignments are more than maxCalls allows", policy.Get("/maxCalls").Place(), len(all))
	}
	return a, nil
}
