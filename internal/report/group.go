package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
)

// A group is one edit, with every definition that it was made to.
type group []finding.Finding

func (g group) class() finding.Class { return g[0].Rule.Class() }

func (g group) names() (names []string) {
	seen := map[string]bool{}
	for _, f := range g {
		if name := subjectName(f); !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	return names
}

// isWhole reports whether a finding's value is a definition that came or went.
func isWhole(f finding.Finding) bool {
	return f.Path == "" && f.Line == 0 && f.Kind != finding.Instructions && (f.Before != nil || f.After != nil)
}

// places lists the lines of policy files that the messages do not name.
func (g group) places() string {
	var places []string
	for _, f := range g {
		if place := fmt.Sprint(f.File, ":", f.Line); f.Line > 0 && !strings.HasPrefix(f.Message, place) {
			places = append(places, place)
		}
	}
	return strings.Join(places, ", ")
}

// who names the definitions, or counts them where that would be long.
func (g group) who(width int) string {
	names := g.names()
	if all := strings.Join(names, ", "); len(names) == 1 || len(all) <= width {
		return clip(all, max(width, 64))
	}
	return plural(len(names), cmp.Or(strings.TrimSuffix(string(g[0].Kind), "instructions"), "manifest"))
}

// worstFirst orders findings by class, then as the table of rules does.
func worstFirst(findings []finding.Finding) []finding.Finding {
	rank := map[finding.Rule]int{}
	for i, rule := range finding.Rules() {
		rank[rule] = i
	}
	return slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Finding) int { return cmp.Compare(rank[a.Rule], rank[b.Rule]) })
}

func groupBy(findings []finding.Finding, key func(finding.Finding) string) (groups []group) {
	index := map[string]int{}
	for _, f := range worstFirst(findings) {
		k := fmt.Sprint(f.Rule, f.Kind, f.Fails, f.Message, "\xff", key(f))
		if _, known := index[k]; !known {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], f)
	}
	return groups
}

// edits groups the findings that make the same edit.
func edits(findings []finding.Finding, style Style) []group {
	n := 0
	return groupBy(findings, func(f finding.Finding) string {
		switch n++; {
		case style.Full || f.Kind == "":
			return fmt.Sprint(n)
		case isWhole(f) && f.After == nil:
			return ""
		}
		return f.Path + "\xff" + editKey(f)
	})
}

// A row of a summary stands for findings of one rule.
type row struct {
	group
	message string
}

// summary fits findings into so many rows. Each rule gets one; then, worst
// first, those that fit are spread over a row for each message.
func summary(findings []finding.Finding, limit int) (rows []row, omitted int) {
	var rules [][]group
	for _, g := range groupBy(findings, func(finding.Finding) string { return "" }) {
		if last := len(rules) - 1; last >= 0 && rules[last][0][0].Rule == g[0].Rule {
			rules[last] = append(rules[last], g)
		} else {
			rules = append(rules, []group{g})
		}
	}
	spare := limit - len(rules)
	for _, groups := range rules {
		all := slices.Concat(groups...)
		switch more := len(groups) - 1; {
		case len(rows) == limit:
			omitted += len(all)
		case more <= max(spare, 0):
			spare -= more
			for _, g := range groups {
				rows = append(rows, row{g, g[0].Message})
			}
		default:
			commonest := slices.MaxFunc(groups, func(a, b group) int { return cmp.Compare(len(a), len(b)) })
			rows = append(rows, row{all, fmt.Sprintf("%d findings like: %s", len(all), commonest[0].Message)})
		}
	}
	return rows, omitted
}
