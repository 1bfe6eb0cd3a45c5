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
useWhen:
  - "{todo}: when the agent should use it"
doNotUseWhen:
  - "{todo}: when it should not"
eligibility:
  policyOwner: "{todo}: the component that decides"
  requiredPermissions: ["{permission}"]
  permittedContexts: [{todo}] # such as chat or batch
sideEffect: {effect} # none, reversible or consequential; {why}
confirmation: {confirmation} # never, when_consequential or always
dataClasses: [confidential] # public, internal, confidential or restricted
authorization:
  enforcedBy: "{todo}: the component that enforces it"
  recheckBeforeExecution: {recheck}
{inputSchema}
{outputSchema}
`

// draft returns a ScopeRail definition for a person to finish. Its only context
// is a placeholder, so it admits nobody until then.
func draft(id string, tool manifest.Definition, server string) string {
	g := guessFromHints(tool)
	input, _ := tool["inputSchema"].(map[string]any)
	output, _ := tool["outputSchema"].(map[string]any)
	// A Replacer never looks at what it has put in, so a server's text stays text.
	return strings.NewReplacer(
		"{id}\n", document.YAML("id", id),
		"{summary}\n", document.YAML("summary", summaryOf(tool)),
		"{inputSchema}\n", document.YAML("inputSchema", input),
		"{outputSchema}\n", document.YAML("outputSchema", output),
		"{todo}", formats.Todo,
		"{permission}", permissionPrefix(server)+"."+g.access,
		"{effect}", g.effect,
		"{why}", g.why,
		"{confirmation}", g.confirmation,
		"{recheck}", strconv.FormatBool(g.effect != "none"),
	).Replace(draftTemplate)
}

// A guess is what a draft assumes about a tool.
type guess struct {
	effect       string
	why          string
	access       string
	confirmation string
}

// guessFromHints assumes the worst where the hints say nothing.
func guessFromHints(tool manifest.Definition) guess {
	hints, _ := tool["annotations"].(map[string]any)
	switch {
	case hints["readOnlyHint"] == true:
		return guess{
			effect:       "none",
			why:          "the server claims that it is read-only",
			access:       "read",
			confirmation: "when_consequential",
		}
	case hints["destructiveHint"] == false:
		return guess{
			effect:       "reversible",
			why:          "the server claims that it is not destructive",
			access:       "write",
			confirmation: "when_consequential",
		}
	}
	return guess{
		effect:       "consequential",
		why:          "the hints do not rule out harm",
		access:       "destroy",
		confirmation: "always",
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
