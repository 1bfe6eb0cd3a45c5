package report

import (
	"cmp"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
)

// A result is a review's result with the findings that a report shows of it.
// A format lists findings and waived. Every count comes from the review, so
// that a report that is cut short still gives the right answer.
type result struct {
	*review.Result

	findings []*finding.Finding
	waived   []*finding.Finding
	// shortened counts the findings that are shown without their values.
	shortened int
	// waivers has the waiver of each finding in waived.
	waivers map[*finding.Finding]review.Waiver
}

// everything shows all of a result.
func everything(r *review.Result) result {
	return result{Result: r, findings: pointers(r.Findings), waived: pointers(r.Waived)}
}

// pointers lets findings be sorted and grouped without copying them.
func pointers(findings []finding.Finding) []*finding.Finding {
	list := make([]*finding.Finding, len(findings))
	for i := range findings {
		list[i] = &findings[i]
	}
	return list
}

// worstFirst returns findings in the order of the table of rules, which is by class.
func worstFirst(findings []*finding.Finding) []*finding.Finding {
	rank := map[finding.Rule]int{}
	for i, rule := range finding.Rules() {
		rank[rule] = i
	}
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b *finding.Finding) int {
		return cmp.Compare(rank[a.Rule], rank[b.Rule])
	})
	return sorted
}

// omitted counts the findings that the report has no room for.
func (r result) omitted() int {
	return len(r.Findings) + len(r.Waived) - len(r.findings) - len(r.waived)
}

// failures counts the findings that fail the run.
func (r result) failures() int {
	n := 0
	for _, f := range r.Findings {
		if f.Fails {
			n++
		}
	}
	return n
}

// complete reports whether nothing kept the review from looking at a surface.
func (r result) complete() bool {
	return r.PerServer || !r.Has(finding.Untrusted, finding.Unreachable)
}

// aboutStanding reports whether the answer is whether the subjects can be trusted.
func (r result) aboutStanding() bool {
	return !r.Compares && !r.PerServer && len(r.Subjects) > 0 && r.Subjects[0].Standing != review.NotJudged
}

// A classCount is how many findings a class has. Its fields are exported for the HTML template.
type classCount struct {
	Class finding.Class
	N     int
}

// counts lists the classes that have findings, worst first.
func (r result) counts() []classCount {
	byClass := map[finding.Class]int{}
	for _, f := range r.Findings {
		byClass[f.Rule.Class()]++
	}
	var counts []classCount
	for _, class := range finding.Classes() {
		if byClass[class] > 0 {
			counts = append(counts, classCount{Class: class, N: byClass[class]})
		}
	}
	return counts
}

// bump is the step in a semantic version that the changes call for. It is
// empty unless one surface was compared with one baseline.
func (r result) bump() string {
	if !r.Compares || r.PerServer || !r.complete() {
		return ""
	}
	changed := map[finding.Class]bool{}
	for _, f := range r.Findings {
		changed[f.Rule.Class()] = true
	}
	switch {
	case changed[finding.Breaking], changed[finding.Unknown], changed[finding.Risky]:
		return "major"
	case changed[finding.Added], changed[finding.Compatible]:
		return "minor"
	case changed[finding.Text]:
		return "patch"
	}
	return "none"
}
