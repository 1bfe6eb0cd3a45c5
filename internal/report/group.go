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

// who names the definitions, or counts them where that would be long.
func (g group) who(width int) string {
	names := g.names()
	if all := strings.Join(names, ", "); len(names) == 1 || len(all) <= width {
		return clip(all, 2*width)
	}
	return plural(len(names), cmp.Or(string(g[0].Kind), "manifest"))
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
		case f.Path == "" && f.After == nil:
			return ""
		}
		return f.Path + "\xff" + editKey(f)
	})
}

// topics groups findings that read alike, for a summary.
func topics(findings []finding.Finding) []group {
	return groupBy(findings, func(finding.Finding) string { return "" })
}

// summary picks the topics that fit in so many rows. Every class gets a row
// before the worst gets the rest.
func summary(findings []finding.Finding, rows int) (shown []group, omitted int) {
	all := topics(findings)
	spare := rows
	for i, g := range all {
		if i == 0 || g.class() != all[i-1].class() {
			spare--
		}
	}
	for i, g := range all {
		if first := i == 0 || g.class() != all[i-1].class(); first {
			shown = append(shown, g)
		} else if spare--; spare >= 0 {
			shown = append(shown, g)
		} else {
			omitted += len(g)
		}
	}
	return shown, omitted
}
