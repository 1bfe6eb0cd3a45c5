package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// schemaMembers are where the policy formats keep schemas.
var schemaMembers = []string{"inputSchema", "outputSchema", "inputs", "outputs"}

// policyText lays out the definitions that a manifest stores. It leaves no member out.
func policyText(definitions []manifest.Definition, style Style) string {
	p := printer{style: style}
	for _, d := range definitions {
		terms := maps.Clone(d)
		id, _ := take[string](terms, "id")
		p.blankLine()
		p.print("", lineOf(faint.of("Policy "), strong.escape(id)))
		p.print("  ", policyOutline(terms)...)
	}
	return safetext.Defuse(p.String())
}

// policyOutline shows the terms first, because the schemas mostly repeat the tool's.
func policyOutline(terms map[string]any) []line {
	var outline node
	for _, key := range slices.Sorted(maps.Keys(terms)) {
		if !slices.Contains(schemaMembers, key) {
			outline.children = append(outline.children, node{label: key, facts: termText(terms[key])})
		}
	}
	for _, key := range schemaMembers {
		if schema, ok := terms[key]; ok {
			n := schemaNode(key, schema)
			n.facts = cmp.Or(n.facts, "anything")
			outline.children = append(outline.children, n)
		}
	}
	return outline.body()
}

// termText writes one term of a policy on one line. Its text is escaped.
func termText(value any) string {
	if members, ok := value.(map[string]any); ok && len(members) > 0 {
		return settings(members)
	}
	if text, ok := value.(string); ok && strings.TrimSpace(text) != "" {
		return safetext.Line(text)
	}
	return safetext.Compact(value)
}
