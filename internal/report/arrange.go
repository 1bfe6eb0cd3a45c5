package report

import (
	"bytes"

	"github.com/ssx-mcp/ssx/finding"
)

const (
	// Up to maxEditsWithoutOverview edits are their own overview.
	maxEditsWithoutOverview = 3
	// maxWarningRows is how many messages of one kind of warning get a row each.
	maxWarningRows = 4
)

// An arrangement is how text and Markdown lay out the findings of a result.
type arrangement struct {
	// overview sums up the edits if they are many, and omitted counts the findings that are in no row.
	overview []row
	omitted  int
	edits    []group
	// folded stands for the findings that are shown nowhere else.
	folded []row
	waived []*finding.Finding
}

func (r result) arrange(style Style) arrangement {
	var shown, folded []*finding.Finding
	for _, f := range r.joined(style) {
		if f.Fails || style.showsPassing(f) {
			shown = append(shown, f)
		} else {
			folded = append(folded, f)
		}
	}
	if !style.Full {
		shown = withoutRepeatedText(shown, r.Compares)
	}

	a := arrangement{edits: groupEdits(shown, style), folded: fold(folded)}
	if r.complete() && len(a.edits) > maxEditsWithoutOverview {
		a.overview, a.omitted = overview(shown, maxOverviewRows)
	}
	for _, f := range worstFirst(r.waived) {
		if style.showsPassing(f) {
			a.waived = append(a.waived, f)
		}
	}
	return a
}

// fold makes a row of each kind. A few warnings get a row each, because their messages are all they have.
func fold(findings []*finding.Finding) []row {
	var rows []row
	for _, kind := range groupBy(findings, kindOf) {
		limit := 1
		if kind.class() == finding.Warning {
			limit = maxWarningRows
		}
		for _, part := range splitByMessage(kind, limit) {
			rows = append(rows, row{part})
		}
	}
	return rows
}

// joined returns the findings with each renamed parameter as one, unless the style asks for each.
func (r result) joined(style Style) []*finding.Finding {
	if style.Full {
		return r.findings
	}
	return withRenames(r.findings)
}

// showsPassing reports whether a finding that does not fail is shown like one that does.
func (s Style) showsPassing(f *finding.Finding) bool {
	wordless := f.Rule.Class() == finding.Cosmetic && !bytes.Contains(f.After, []byte(`"`))
	return s.Full || s.AllNewText && !wordless
}

// foldsUnused reports whether the $defs that nothing refers to are folded.
func (s Style) foldsUnused() bool {
	return !s.Full && !s.AllNewText
}

// foldedHeading introduces the rows of folded findings.
func foldedHeading(advice Advice) string {
	return "Findings that do not fail" + phrase(" (", advice.Full, " shows each)") + ":"
}

// foldedMessage words a row of folded findings. One on a policy keeps its file and line.
func (r row) foldedMessage() string {
	if f := r.group[0]; len(r.group) == 1 && f.Line > 0 && f.Rule.Class() != finding.Violation {
		return f.Message + ", at " + r.place()
	}
	return r.message()
}
