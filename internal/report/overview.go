package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
)

const (
	// maxOverviewRows fills one screen, with the lines around the rows.
	maxOverviewRows = 16
	// maxTextMessages is how many messages on changed text are worth a row each.
	maxTextMessages = 3
	// maxListedParameters is how many parameters a row names.
	maxListedParameters = 8
)

// A row stands for findings of one kind. What it says is true of each of them.
type row struct {
	group
}

// A findingKind is what findings must have in common to share a row.
type findingKind struct {
	rule  finding.Rule
	fails bool
	// words complete a sentence that starts with a number of such findings.
	words string
}

func kindOf(f *finding.Finding) findingKind {
	words := cmp.Or(kindWords[f.Rule], "findings of the rule "+string(f.Rule))
	switch {
	case isRename(f) && f.Rule != finding.ToolRenamed:
		words = "parameters were renamed"
	case isUnusedDefinition(f) && f.After != nil:
		words = "unused definitions were added"
	case isUnusedDefinition(f):
		words = "unused definitions were removed"
	}
	return findingKind{rule: f.Rule, fails: f.Fails, words: words}
}

// kindWords must be true of every finding of a rule. A rule that is not here is called by its id.
var kindWords = map[finding.Rule]string{
	finding.ToolInvalid:        "breaches of the specification",
	finding.TextHidden:         "places have hidden text",
	finding.TextSuspect:        "suspect passages",
	finding.HintChanged:        "hints changed",
	finding.ToolRemoved:        "tools are gone",
	finding.ToolRenamed:        "tools were renamed",
	finding.DefinitionRemoved:  "definitions are gone",
	finding.ParameterRemoved:   "parameters are gone",
	finding.ParameterRequired:  "edits require a parameter",
	finding.InputNarrowed:      "edits reject calls that worked",
	finding.OutputWidened:      "edits allow results that did not fit",
	finding.SchemaUndecided:    "edits are undecided",
	finding.DescriptionChanged: "descriptions or titles changed",
	finding.DefaultChanged:     "defaults changed",
	finding.MetadataChanged:    "changes to other text",
	finding.DefinitionAdded:    "new definitions",
	finding.ParameterAdded:     "new optional parameters",
	finding.OutputAdded:        "additions to results",
	finding.HintStated:         "hints are newly stated",
	finding.InputCompatible:    "input changes that break no call",
	finding.OutputCompatible:   "output changes that break no reader",
	finding.SameMeaning:        "edits keep the meaning",
}

// overview fits findings into about limit rows, and counts those that are in none. Each kind gets
// a row. The spare rows go, worst first, to the kinds that can then have a row for each message.
func overview(findings []*finding.Finding, limit int) (rows []row, omitted int) {
	kinds := groupBy(failingFirst(findings), kindOf)
	spare := max(limit-len(kinds), 0)
	room := limit // This is what the kinds that are never left out leave for the others.
	for _, kind := range kinds {
		if (row{kind}).namesAll() {
			room--
		}
	}
	for _, kind := range kinds {
		switch {
		case (row{kind}).namesAll():
		case room <= 0:
			omitted += len(kind)
			continue
		default:
			room--
		}
		parts := splitByMessage(kind, spare+1)
		spare -= len(parts) - 1
		for _, part := range parts {
			rows = append(rows, row{part})
		}
	}
	return rows, omitted
}

// splitByMessage returns a group for each message, or the whole kind if those would be more than limit.
func splitByMessage(kind group, limit int) []group {
	messages := groupBy(kind, statementOf)
	if kind.class() == finding.Text {
		limit = min(limit, maxTextMessages)
	}
	if len(messages) > limit || isUnusedDefinition(kind[0]) {
		return []group{kind}
	}
	return messages
}

// namesAll reports whether a row must name all that it is about, however long that makes it.
func (r row) namesAll() bool {
	class := r.class()
	rule := r.group[0].Rule
	return rule == finding.ToolRemoved || rule == finding.ToolRenamed ||
		class == finding.Untrusted || class == finding.Unreachable
}

// subjects names what a row is about, or counts it where the names are wider than width.
func (r row) subjects(width int) string {
	if !r.namesAll() {
		return r.who(width)
	}
	var names []string
	for _, own := range groupBy(r.group, subjectName) {
		names = append(names, r.nameOf(own[0]))
	}
	return strings.Join(names, ", ")
}

// nameOf gives a renamed tool both its names, unless the row's message has them.
func (r row) nameOf(f *finding.Finding) string {
	if f.Rule == finding.ToolRenamed && len(r.group) > 1 {
		return oldName(f) + " → " + f.Name
	}
	return subjectName(f)
}

// isUniform reports whether all the findings say the same.
func (g group) isUniform() bool {
	return !slices.ContainsFunc(g, func(f *finding.Finding) bool { return f.Message != g[0].Message })
}

// message is what the findings all say, or else what they have in common.
func (g group) message() string {
	if g.isUniform() {
		return g[0].Message
	}
	return fmt.Sprintf("%d %s%s", len(g), kindOf(g[0]).words, phrase(" (", g.parameters(), ")"))
}

// parameters lists the parameters that the findings are about. It is empty unless each is about one.
func (g group) parameters() string {
	var names []string
	seen := map[string]bool{}
	for _, f := range g {
		place := placeOf(f.Path)
		if place.parameter == "" || place.isDefinition || !place.isProperty && f.Rule == finding.ParameterRequired {
			return ""
		}
		name := place.parameter
		if isRename(f) {
			name = oldName(f) + " → " + name
		}
		if !seen[name] {
			seen[name] = true
			names = append(names, clip(name, maxNameLength))
		}
	}
	return someOf(names, maxListedParameters)
}

// someOf lists up to limit names, and counts the others.
func someOf(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}
