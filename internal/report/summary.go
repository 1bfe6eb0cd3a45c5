package report

const (
	maxSummaryLines = 50
	maxSummaryNotes = 6
	// summaryReserve is for the lines around the rows.
	summaryReserve = 5
	// summaryNamesWidth is how much of a row the names of tools may take.
	summaryNamesWidth = 200
)

// summaryReport fits any result into maxSummaryLines. So it wraps nothing, and a list of names makes a long line.
func summaryReport(r result, style Style) string {
	style.Width = 0
	p := printer{style: style}
	p.printAnswer(r)
	notes := r.fewNotes(maxSummaryNotes, style.Advice)
	for _, note := range notes {
		p.print("", lineOf(normal.escape(note)))
	}

	rows, omitted := overview(withRenames(r.findings), maxSummaryLines-summaryReserve-len(notes))
	if len(rows) > 0 {
		p.blankLine()
	}
	for i, row := range rows {
		if !row.group[0].Fails && (i == 0 || rows[i-1].group[0].Fails) {
			p.print("", lineOf(faint.of(foldedHeading(Advice{}))))
		}
		p.printRowOf(row, row.subjects(summaryNamesWidth)+": "+clip(row.message(), maxInlineCharacters))
	}
	if omitted > 0 {
		p.print("  ", lineOf(faint.of("and "+plural(omitted, "finding")+" of other kinds")))
	}
	return p.String()
}
