package report

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	// A row with more names than this shows them on a click.
	maxOpenNames = 6
	// maxLinkText is how much of a message a link to its card repeats.
	maxLinkText = 120
)

// An htmlLink leads to a card or a section.
type htmlLink struct {
	Text, Target string
	Class        finding.Class
}

// An htmlRow is a row of the overview. Its message and each of its names lead to a card.
type htmlRow struct {
	Message htmlLink
	Passes  bool
	Names   []htmlLink
	// Count is set if the names show only on a click.
	Count string
}

// An htmlSection has all the findings on one tool, or on one other thing.
type htmlSection struct {
	ID, Name string
	Cards    []htmlCard
	// Repeated leads to the edits that it shares with others.
	Repeated []htmlLink
}

// An htmlIndex sorts findings into cards, and knows which card has each.
type htmlIndex struct {
	repeated []htmlCard
	sections []htmlSection
	// sectionOf has the index in sections of each subject's name.
	sectionOf map[string]int
	cardOf    map[*finding.Finding]string
}

// newHTMLIndex takes findings that are sorted worst first, so the sections are too.
func newHTMLIndex(findings []*finding.Finding, style Style) *htmlIndex {
	x := &htmlIndex{sectionOf: map[string]int{}, cardOf: map[*finding.Finding]string{}}
	for i, g := range groupBy(findings, subjectName) {
		name := subjectName(g[0])
		x.sectionOf[name] = i
		section := htmlSection{ID: fmt.Sprint("s", i), Name: safetext.Line(name)}
		x.sections = append(x.sections, section)
	}
	for _, g := range groupEdits(findings, style) {
		if !isWholeDefinition(g[0]) {
			x.add(g, style)
			continue
		}
		// A page has room to show each definition that is gone.
		for _, single := range oneEach(g) {
			x.add(single, style)
		}
	}
	return x
}

// add puts a group's card into its tool's section, or among the repeated edits with a link from each tool.
func (x *htmlIndex) add(g group, style Style) {
	card := newHTMLCard(g, style)
	card.ID = fmt.Sprint("e", len(x.cardOf))
	for _, f := range g {
		x.cardOf[f] = card.ID
	}
	subjects := groupBy(g, subjectName)
	if len(subjects) == 1 {
		section := x.section(g[0])
		card.Who = ""
		section.Cards = append(section.Cards, card)
		return
	}
	card.Who = plural(len(subjects), g.noun())
	for _, own := range subjects {
		section := x.section(own[0])
		text := safetext.Line(clip(own.message(), maxLinkText))
		section.Repeated = append(section.Repeated, htmlLink{Text: text, Target: card.ID, Class: g.class()})
		card.Names = append(card.Names, htmlLink{Text: section.Name, Target: section.ID})
	}
	x.repeated = append(x.repeated, card)
}

func (x *htmlIndex) section(f *finding.Finding) *htmlSection {
	return &x.sections[x.sectionOf[subjectName(f)]]
}

// overview returns the rows, and counts the findings that are in none.
func (x *htmlIndex) overview(findings []*finding.Finding) ([]htmlRow, int) {
	rows, omitted := overview(findings, maxHTMLRows)
	var table []htmlRow
	for _, r := range rows {
		first := r.group[0]
		message := safetext.Line(clip(r.message(), maxInlineCharacters))
		entry := htmlRow{
			Message: htmlLink{Text: message, Target: x.cardOf[first], Class: r.class()},
			Passes:  !first.Fails,
		}
		for _, own := range groupBy(r.group, subjectName) {
			name := safetext.Line(r.nameOf(own[0]))
			entry.Names = append(entry.Names, htmlLink{Text: name, Target: x.cardOf[own[0]]})
		}
		if len(entry.Names) > maxOpenNames && !r.namesAll() {
			entry.Count = plural(len(entry.Names), r.noun())
		}
		table = append(table, entry)
	}
	return table, omitted
}
