package policy

import (
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// definitionChecks has a row for each check on a valid definition alone.
var definitionChecks = []struct {
	rule finding.Rule
	find func(*formats.Terms) []flaw
}{
	{rule: finding.PolicyInvalid, find: neverConfirmed},
	{rule: finding.PolicyInvalid, find: cachedSideEffect},
	{rule: finding.PolicyInvalid, find: sensitiveDataCachedForAll},
	{rule: finding.PolicyInvalid, find: credentialsInExamples},
	{rule: finding.PolicyDoubtful, find: neverRechecked},
	{rule: finding.PolicyDoubtful, find: contextsPermittedAndDenied},
	{rule: finding.PolicyDoubtful, find: noRoomForEnvelope},
	{rule: finding.PolicyDraft, find: stillDraft},
}

// A flaw is what a check has to say about one member of a definition.
type flaw struct {
	member  formats.Member
	message string
}

// flawAt is the result of a check that has one thing to say.
func flawAt(member formats.Member, message string) []flaw {
	return []flaw{{member: member, message: message}}
}

func neverConfirmed(t *formats.Terms) []flaw {
	if t.SideEffect.Value == "consequential" && t.Confirmation.Value == "never" {
		return flawAt(t.Confirmation.Member, "confirmation is never, but sideEffect is consequential")
	}
	return nil
}

func cachedSideEffect(t *formats.Terms) []flaw {
	if t.Cached.Value && t.SideEffect.Value != "none" {
		return flawAt(t.Cached.Member, "caching is allowed, but a call with side effects must always run")
	}
	return nil
}

// sensitiveDataCachedForAll refuses a cache in which one user could find another's data.
func sensitiveDataCachedForAll(t *formats.Terms) []flaw {
	sensitive := !formats.DataClasses.Below(t.DataClass(), "confidential")
	if sensitive && t.Cached.Value && t.CacheScope.Value == "global" {
		const message = "caching is global, which would share confidential or restricted data among users"
		return flawAt(t.CacheScope.Member, message)
	}
	return nil
}

// credentialsInExamples never quotes the example, which would spread the credential.
func credentialsInExamples(t *formats.Terms) (flaws []flaw) {
	for _, example := range t.Examples {
		if holdsCredential(example.Value) {
			message := example.Name() + " holds what looks like a credential; use a placeholder such as <token>"
			flaws = append(flaws, flaw{member: example.Member, message: message})
		}
	}
	return flaws
}

// neverRechecked warns that a permission which was withdrawn would still allow a harmful call.
func neverRechecked(t *formats.Terms) []flaw {
	if t.SideEffect.Value == "consequential" && !t.Recheck.Value {
		return flawAt(t.Recheck.Member, "sideEffect is consequential, but recheckBeforeExecution is false")
	}
	return nil
}

// contextsPermittedAndDenied is only a warning, because the denial wins, which is the safe reading.
func contextsPermittedAndDenied(t *formats.Terms) []flaw {
	var both []string
	for _, context := range t.PermittedContexts.Value {
		if slices.Contains(t.DeniedContexts.Value, context) {
			both = append(both, context)
		}
	}
	if len(both) == 0 {
		return nil
	}
	message := "the context " + strings.Join(both, ", ") + " is both permitted and denied, so it is denied"
	return flawAt(t.DeniedContexts.Member, message)
}

// envelope is the schema of the result that the template for tool specs prescribes.
var envelope = map[string]any{
	"type":                 "object",
	"required":             []any{"tool", "ok", "data", "meta"},
	"additionalProperties": false,
	"properties": map[string]any{
		"tool": map[string]any{"type": "string"},
		"ok":   map[string]any{"type": "boolean"},
		"data": true,
		"meta": map[string]any{"type": "object"},
	},
}

// noRoomForEnvelope warns of a schema for results that no standard result could pass.
func noRoomForEnvelope(t *formats.Terms) []flaw {
	if !t.Results.Stated || schema.Overlap(schema.NewDocument(t.Results.Value), schema.NewDocument(envelope)) {
		return nil
	}
	return flawAt(t.Results.Member, t.Results.Name()+" cannot hold the standard envelope {tool, ok, data, meta}")
}

func stillDraft(t *formats.Terms) []flaw {
	if t.Unfinished.Stated {
		return flawAt(t.Unfinished, "the definition is still a draft: fill in each "+formats.Todo)
	}
	return nil
}
