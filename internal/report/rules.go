package report

import (
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
)

// RuleFormats are the formats of [Rules].
var RuleFormats = []string{"text", "json", "markdown"}

// Rules explains rules.
func Rules(rules []finding.Rule, format string, style Style) string {
	switch format {
	case "text":
		p := printer{style: style}
		for _, rule := range rules {
			p.print("", line{spans: []span{{strong, string(rule)}, {normal, "  "}, {classTone(rule.Class()), string(rule.Class())}}})
			p.print("  ", marked("", normal, rule.Meaning()))
		}
		return p.String()
	case "json":
		var list []object
		for _, rule := range rules {
			list = append(list, object{"id": rule, "class": rule.Class(), "fails": rule.Class().FailsByDefault(), "meaning": rule.Meaning()})
		}
		return JSON(list)
	default:
		var out strings.Builder
		out.WriteString("| Rule | Class | Meaning |\n|---|---|---|\n")
		for _, rule := range rules {
			fmt.Fprintf(&out, "| `%s` | %s | %s |\n", rule, rule.Class(), rule.Meaning())
		}
		return out.String()
	}
}
