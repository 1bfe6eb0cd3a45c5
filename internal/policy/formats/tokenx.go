package formats

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// effectByRole has the strongest side effect that each role may cause. TokenX
// publishes only a schema, so this is ssx's own reading.
var effectByRole = map[string]string{
	"repo_reader":   "none",
	"repo_reviewer": "none",
	"test_runner":   "reversible",
	"file_editor":   "reversible",
	"implementer":   "consequential",
}

var (
	profile   = d.Word("economy", "standard", "deep")
	effort    = d.Word("low", "medium", "high", "xhigh", "max", "ultra")
	objective = d.Word("repo_map", "independent_review", "focused_test", "scoped_file_edit", "implementation_slice")
	evidence  = d.Word(
		"facts_with_references", "ranked_findings", "command_results", "allowed_file_diff", "diff_and_verification")

	assignmentShape = d.Object(d.Fields{
		"model":           d.Text(1, d.NoMost),
		"profileKey":      profile,
		"reasoningEffort": effort,
		"role":            d.Word(slices.Sorted(maps.Keys(effectByRole))...),
		"taskName":        d.All(d.Text(0, 64), d.Matching(`^tx_a[1-9][0-9]*_[a-f0-9]{24}_[a-z0-9_]+$`)),
		"objectiveKey":    objective,
		"evidenceKey":     evidence,
	})

	// tokenXShape accepts exactly what the published schema of version 2 does.
	tokenXShape = d.Object(d.Fields{
		"schemaVersion":    d.Integer(2, 2),
		"decisionId":       d.Matching(`^tx_[a-f0-9]{24}$`),
		"allowed":          d.Bool,
		"assignments":      d.Object(d.Fields{"*": assignmentShape}),
		"dynamicEnabled":   d.Bool,
		"model":            d.OrNull(d.Text(0, d.NoMost)),
		"parentProfileKey": profile,
		"reasoningEffort":  d.OrNull(effort),
		"maxCalls":         d.Integer(1, 4),
		"denyNested":       d.Is("true", func(v any) bool { return v == true }),
	})
)

// An Assignment is what a TokenX agent policy lets one agent do. It has no field
// for denyNested, because every valid policy sets that.
type Assignment struct {
	Allowed   bool
	Role      string
	MaxEffect string // The strongest of the [SideEffects] that the role may cause.
	Warning   string // What is doubtful about the policy as a whole, or "".
}

// ReadAssignment validates a whole agent policy, and returns one of its assignments.
func ReadAssignment(policy d.Doc, key string) (*Assignment, error) {
	if problems := policy.Check(tokenXShape); problems != nil {
		return nil, d.Join(problems)
	}
	keys := slices.Sorted(maps.Keys(policy.Get("/assignments").Members()))
	allowed := field[bool](policy, "/allowed").Value
	// A policy that allows nothing need not have any assignment.
	if allowed && !slices.Contains(keys, key) {
		return nil, fmt.Errorf("%s has no assignment %q; it has: %s", policy.File, key, strings.Join(keys, ", "))
	}
	role := policy.Get(pointer.Join("/assignments", key)).Text("/role")
	assignment := &Assignment{Allowed: allowed, Role: role, MaxEffect: effectByRole[role]}
	if float64(len(keys)) > numberField(policy, "/maxCalls").Value {
		place := policy.Get("/maxCalls").Place()
		assignment.Warning = fmt.Sprintf("%s: %d assignments are more than maxCalls allows", place, len(keys))
	}
	return assignment, nil
}
