package report

import (
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
)

// RuleFormats are the formats of [Rules], the default first.
var RuleFormats = []string{"text", "json", "markdown"}

// Rules explains rules, in one of [RuleFormats].
func Rules(rules []finding.Rule, format string, style Style) string {
	switch format {
	case "json":
		return rulesJSON(rules)
	case "markdown":
		return rulesMarkdown(rules)
	}
	return rulesText(rules, style)
}

func rulesText(rules []finding.Rule, style Style) string {
	p := printer{style: style}
	for _, rule := range rules {
		class := classTone(rule.Class()).of(string(rule.Class()))
		p.print("", lineOf(strong.of(string(rule)), normal.of("  "), class))
		p.print("  ", lineOf(normal.of(rule.Meaning())))
	}
	return p.String()
}

func rulesJSON(rules []finding.Rule) string {
	var list []object
	for _, rule := range rules {
		list = append(list, object{
			"id":      rule,
			"class":   rule.Class(),
			"fails":   rule.Class().FailsByDefault(),
			"meaning": rule.Meaning(),
		})
	}
	return JSON(list)
}

func rulesMarkdown(rules []finding.Rule) string {
	var out strings.Builder
	out.WriteString("| Rule | Class | Meaning |\n|---|---|---|\n")
	for _, rule := range rules {
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", rule, rule.Class(), rule.Meaning())
	}
	return out.String()
}
