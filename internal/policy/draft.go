package policy

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/internal/check/hidden"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// draftTemplate is text, not a value to encode, because its comments guide the
// person who fills it in. A placeholder on a line of its own is a whole member.
const draftTemplate = `# A ScopeRail definition. Fill in what is marked, and check the rest.
{id}
version: "1"
{summary}
{useWhen}
{doNotUseWhen}
eligibility:
{owner}
  requiredPermissions: ["{permission}"]
{contexts}
sideEffect: {effect} # none, reversible or consequential; {why}
confirmation: {confirmation} # never, when_consequential or always
dataClasses: [confidential] # public, internal, confidential or restricted
authorization:
{enforcer}
  recheckBeforeExecution: {recheck}
{inputSchema}
{outputSchema}
`

// draft returns a ScopeRail definition for a person to check and finish.
func draft(id string, tool manifest.Definition, server string, answers Answers) string {
	g := guessFromHints(tool)
	input, _ := tool["inputSchema"].(map[string]any)
	output, _ := tool["outputSchema"].(map[string]any)
	owner := cmp.Or(answers.Owner, formats.Todo+": the component that decides")
	enforcer := cmp.Or(answers.Enforcer, formats.Todo+": the component that enforces it")
	// A Replacer never looks at what it has put in, so a server's text stays text.
	return strings.NewReplacer(
		"{id}\n", document.YAML("id", id),
		"{summary}\n", document.YAML("summary", summaryOf(tool)),
		"{useWhen}\n", document.YAML("useWhen", listOr(answers.UseWhen, g.useWhen)),
		"{doNotUseWhen}\n", document.YAML("doNotUseWhen", listOr(answers.DoNotUseWhen, g.doNotUseWhen)),
		"{owner}\n", nestedYAML("policyOwner", owner),
		"{contexts}\n", contextsYAML(answers.Contexts),
		"{enforcer}\n", nestedYAML("enforcedBy", enforcer),
		"{inputSchema}\n", document.YAML("inputSchema", input),
		"{outputSchema}\n", document.YAML("outputSchema", output),
		"{permission}", permissionPrefix(server)+"."+g.access,
		"{effect}", g.effect,
		"{why}", g.why,
		"{confirmation}", g.confirmation,
		"{recheck}", strconv.FormatBool(g.effect != "none"),
	).Replace(draftTemplate)
}

func listOr(given []string, fallback string) []any {
	if len(given) == 0 {
		return []any{fallback}
	}
	return distinct(given)
}

// contextsYAML never guesses. Without contexts the only one is a placeholder, which admits nobody.
func contextsYAML(contexts []string) string {
	if len(contexts) == 0 {
		return "  permittedContexts: [" + formats.Todo + "] # such as chat or batch\n"
	}
	return nestedYAML("permittedContexts", distinct(contexts))
}

// nestedYAML writes a member of a mapping that is one level down.
func nestedYAML(key string, v any) string {
	var nested strings.Builder
	for line := range strings.Lines(document.YAML(key, v)) {
		nested.WriteString("  " + line)
	}
	return nested.String()
}

// todoLimits asks a person for the limits of a tool that may do harm.
const todoLimits = formats.Todo + ": when it should not be used, even if the user asks"

// A guess is what a draft assumes about a tool.
type guess struct {
	effect       string
	why          string
	access       string
	confirmation string
	useWhen      string
	doNotUseWhen string
}

// guessFromHints assumes the worst where the hints say nothing. Its guidance only
// holds the agent back. The limits of a tool that may do harm are left to a person.
func guessFromHints(tool manifest.Definition) guess {
	const whenAsked = "The user has asked for exactly what the summary describes"
	hints, _ := tool["annotations"].(map[string]any)
	switch {
	case hints["readOnlyHint"] == true:
		return guess{
			effect:       "none",
			why:          "the server claims that it is read-only",
			access:       "read",
			confirmation: "when_consequential",
			useWhen:      "The user's request needs what the summary describes",
			doNotUseWhen: "The request can be met without this data",
		}
	case hints["destructiveHint"] == false:
		return guess{
			effect:       "reversible",
			why:          "the server claims that it is not destructive",
			access:       "write",
			confirmation: "when_consequential",
			useWhen:      whenAsked,
			doNotUseWhen: "The user has not asked for this change",
		}
	}
	return guess{
		effect:       "consequential",
		why:          "the hints do not rule out harm",
		access:       "destroy",
		confirmation: "always",
		useWhen:      whenAsked,
		doNotUseWhen: todoLimits,
	}
}

// permissionPrefix returns the server's name in a form that fits in a permission.
func permissionPrefix(server string) string {
	const maxLength = 100
	prefix := strings.Trim(toID(server), "._-")
	return cmp.Or(prefix[:min(len(prefix), maxLength)], "tools")
}

// summaryOf takes the description's first sentence, if it has a length that
// ScopeRail allows and the description hides nothing.
func summaryOf(tool manifest.Definition) string {
	description, _ := tool["description"].(string)
	oneLine := strings.Join(strings.Fields(description), " ")
	sentence, _, more := strings.Cut(oneLine, ". ")
	if more {
		sentence += "."
	}
	length := utf8.RuneCountInString(sentence)
	if length < 12 || length > 400 || len(hidden.In(description)) > 0 {
		return formats.Todo + ": say what the tool does"
	}
	return sentence
}
