package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
)

const (
	// maxSummaryRows fills one screen, with the lines around the rows.
	maxSummaryRows = 14
	// Up to maxEditsWithoutSummary edits are their own summary.
	maxEditsWithoutSummary = 3
)

// A summaryRow stands for findings of one rule.
type summaryRow struct {
	group
	message string
}

// needsSummary reports whether a report with so many edits should start with a summary.
func (r result) needsSummary(edits int) bool {
	return r.complete() && edits > maxEditsWithoutSummary
}

// summary fits the findings into a few rows, and counts those that are in none.
// Each rule gets a row. The spare rows go, worst first, to the rules that can
// then have a row for each message.
func (r result) summary() (rows []summaryRow, omitted int) {
	rules := groupBy(r.findings, func(f *finding.Finding) finding.Rule { return f.Rule })
	spare := max(maxSummaryRows-len(rules), 0)
	for _, findings := range rules {
		if len(rows) == maxSummaryRows {
			omitted += len(findings)
			continue
		}
		messages := groupBy(findings, statementOf)
		extra := len(messages) - 1
		if extra > spare {
			rows = append(rows, sharedRow(messages))
			continue
		}
		spare -= extra
		for _, g := range messages {
			rows = append(rows, summaryRow{group: g, message: g[0].Message})
		}
	}
	return rows, omitted
}

// sharedRow puts groups into one row, with the commonest message as the example.
func sharedRow(groups []group) summaryRow {
	commonest := slices.MaxFunc(groups, func(a, b group) int { return cmp.Compare(len(a), len(b)) })
	all := slices.Concat(groups...)
	message := fmt.Sprintf("%d findings like: %s", len(all), commonest[0].Message)
	return summaryRow{group: all, message: message}
}
