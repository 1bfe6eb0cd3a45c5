package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// toolChecks has a row for each check of a valid definition against its tool.
var toolChecks = []struct {
	rule finding.Rule
	path string // The part of the tool that the check looks at.
	find func(*formats.Terms, manifest.Definition) []flaw
}{
	{rule: finding.PolicyMismatch, path: "/inputSchema", find: inputDiffers},
	{rule: finding.PolicyDoubtful, path: "/outputSchema", find: outputDiffers},
	{rule: finding.PolicyDoubtful, path: "/inputSchema", find: takesPersonalData},
	{rule: finding.PolicyMismatch, path: "/annotations", find: milderThanHints},
}

func inputDiffers(t *formats.Terms, tool manifest.Definition) []flaw {
	differences := describeDifferences(t.Input.Value, tool["inputSchema"])
	if differences == "" {
		return nil
	}
	return flawAt(t.Input.Member, "the tool's input differs from "+t.Input.Name()+": "+differences)
}

// outputDiffers skips a tool without an output schema, since MCP does not require one.
func outputDiffers(t *formats.Terms, tool manifest.Definition) []flaw {
	if !t.Output.Stated || tool["outputSchema"] == nil {
		return nil
	}
	differences := describeDifferences(t.Output.Value, tool["outputSchema"])
	if differences == "" {
		return nil
	}
	return flawAt(t.Output.Member, "the tool's output differs from "+t.Output.Name()+": "+differences)
}

func takesPersonalData(t *formats.Terms, tool manifest.Definition) []flaw {
	if !forbidsPersonalData(t) {
		return nil
	}
	names := personalParameters(tool["inputSchema"])
	if len(names) == 0 {
		return nil
	}
	return flawAt(t.PersonalData.Member, "pii_allowed is false, but the tool takes "+strings.Join(names, ", "))
}

// forbidsPersonalData is true only of an explicit ban.
func forbidsPersonalData(t *formats.Terms) bool {
	return t.PersonalData.Stated && !t.PersonalData.Value
}

// milderThanHints takes a server at its word where it admits to more harm than the policy states.
func milderThanHints(t *formats.Terms, tool manifest.Definition) []flaw {
	least, hint := hintedEffect(tool)
	if !t.SideEffect.Stated || !formats.SideEffects.Below(t.SideEffect.Value, least) {
		return nil
	}
	message := fmt.Sprintf("sideEffect is %s, but the tool says %s, so it is at least %s",
		t.SideEffect.Value, hint, least)
	return flawAt(t.SideEffect.Member, message)
}

// hintedEffect returns the mildest side effect that a tool's explicit hints
// allow, and the hint that says so.
func hintedEffect(tool manifest.Definition) (effect, hint string) {
	hints, _ := tool["annotations"].(map[string]any)
	switch {
	case hints["readOnlyHint"] != true && hints["destructiveHint"] == true:
		return "consequential", "destructiveHint: true"
	case hints["readOnlyHint"] == false:
		return "reversible", "readOnlyHint: false"
	}
	return "none", ""
}

// describeDifferences says how two schemas differ in meaning, or returns "". They
// mean the same if each has the other's properties and accepts the other's values.
func describeDifferences(declared, actual any) string {
	if canon.Equal(declared, actual) {
		return ""
	}
	changes := schemaChanges(declared, actual)
	if len(changes) == 0 {
		return ""
	}
	// A change that is compatible in both directions only says the same in another way.
	if allCompatible(changes) && allCompatible(schemaChanges(actual, declared)) {
		return ""
	}
	const mostListed = 6
	var messages []string
	for _, f := range changes[:min(len(changes), mostListed)] {
		messages = append(messages, f.Message)
	}
	if len(changes) > mostListed {
		messages = append(messages, fmt.Sprintf("and %d more", len(changes)-mostListed))
	}
	return strings.Join(messages, "; ")
}

// schemaChanges returns the changes to properties and allowed values, but not those to text.
func schemaChanges(from, to any) []finding.Finding {
	asSurface := func(schema any) *manifest.Surface {
		return &manifest.Surface{Tools: []manifest.Definition{{"name": "", "inputSchema": schema}}}
	}
	kept := []finding.Class{finding.Breaking, finding.Unknown, finding.Added, finding.Compatible}
	changes := diff.Surfaces(asSurface(from), asSurface(to))
	return slices.DeleteFunc(changes, func(f finding.Finding) bool { return !slices.Contains(kept, f.Rule.Class()) })
}

func allCompatible(changes []finding.Finding) bool {
	return !slices.ContainsFunc(changes, func(f finding.Finding) bool { return f.Rule.Class() != finding.Compatible })
}
