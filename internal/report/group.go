package report

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// whoWidth is how much of a heading the names of a group may take.
const whoWidth = 60

// A group is findings that are shown as one, such as one edit that was made to
// many tools. Its first finding stands for the rest.
type group []*finding.Finding

func (g group) class() finding.Class {
	return g[0].Rule.Class()
}

// names lists what the group is about, each name once.
func (g group) names() []string {
	var names []string
	seen := map[string]bool{}
	for _, f := range g {
		name := subjectName(f)
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// who names what the group is about, or counts it where the names are wider than width.
func (g group) who(width int) string {
	const leastWidth = 64
	names := g.names()
	all := strings.Join(names, ", ")
	if len(names) == 1 || len(all) <= width {
		return clip(all, max(width, leastWidth))
	}
	return plural(len(names), g.noun())
}

// noun is the word for one of the things that the group is about.
func (g group) noun() string {
	switch f := g[0]; {
	case slices.ContainsFunc(g, func(other *finding.Finding) bool { return other.Kind != f.Kind }):
		return "item"
	case f.Rule == finding.ClientDiffers:
		return "server"
	case f.Kind == "", f.Kind == finding.Instructions:
		return "manifest"
	default:
		return string(f.Kind)
	}
}

// hiddenNames returns all the names if a heading has no room for them, and otherwise nothing.
func (g group) hiddenNames() string {
	all := strings.Join(g.names(), ", ")
	if all == g.who(whoWidth) || g.isList() {
		return ""
	}
	return all
}

// place returns the lines of the files that the group concerns, or else its place in a definition.
func (g group) place() string {
	var lines []string
	for _, f := range g {
		// A violation of a policy has its file and line in its message.
		if f.Line > 0 && f.Rule.Class() != finding.Violation {
			lines = append(lines, fmt.Sprintf("%s:%d", f.File, f.Line))
		}
	}
	if len(lines) > 0 {
		return strings.Join(lines, ", ")
	}
	if slices.ContainsFunc(g, func(f *finding.Finding) bool { return f.Path != g[0].Path }) {
		return ""
	}
	return g[0].Path
}

// isList reports whether the findings are edits to one place that each have a message of their own.
func (g group) isList() bool {
	return !g.isUniform() && !isUnusedDefinition(g[0])
}

// varies reports whether the values of the first finding are only an example of the others'.
func (g group) varies() bool {
	first := g[0]
	return slices.ContainsFunc(g, func(f *finding.Finding) bool {
		return !bytes.Equal(f.Before, first.Before) ||
			!bytes.Equal(f.After, first.After) ||
			!bytes.Equal(f.Witness, first.Witness)
	})
}

// isWholeDefinition reports whether a finding's value is a definition that came or went.
func isWholeDefinition(f *finding.Finding) bool {
	hasValue := f.Before != nil || f.After != nil
	return hasValue && f.Path == "" && f.Line == 0 && f.Kind != finding.Instructions
}

// groupBy groups the findings that have the same key, in the order in which the keys first come.
func groupBy[K comparable](findings []*finding.Finding, keyOf func(*finding.Finding) K) []group {
	var groups []group
	index := map[K]int{}
	for _, f := range findings {
		key := keyOf(f)
		i, known := index[key]
		if !known {
			i = len(groups)
			index[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// oneEach makes a group of each finding.
func oneEach(findings []*finding.Finding) []group {
	groups := make([]group, len(findings))
	for i, f := range findings {
		groups[i] = group{f}
	}
	return groups
}

// A statement is what a finding says, without what it says it of.
type statement struct {
	rule    finding.Rule
	kind    finding.Kind
	fails   bool
	message string
}

func statementOf(f *finding.Finding) statement {
	return statement{rule: f.Rule, kind: f.Kind, fails: f.Fails, message: f.Message}
}

// An edit is equal for findings that make the same change to different definitions.
type edit struct {
	statement
	path   string
	change string
	// alone is set for a finding that joins no other.
	alone *finding.Finding
}

// groupEdits groups the findings that make the same edit, unless the style asks for each.
func groupEdits(findings []*finding.Finding, style Style) []group {
	if style.Full {
		return oneEach(findings)
	}
	return groupBy(findings, func(f *finding.Finding) edit {
		if style.foldsUnused() && isUnusedDefinition(f) {
			return edit{statement: statement{fails: f.Fails, message: kindOf(f).words}}
		}
		return editOf(f)
	})
}

// editOf leaves a finding on a whole manifest or server by itself, since it is no edit.
func editOf(f *finding.Finding) edit {
	switch {
	case f.Kind == "":
		return edit{alone: f}
	case isWholeDefinition(f) && f.After == nil:
		// What a removed definition held makes no difference.
		return edit{statement: statementOf(f)}
	case f.Path != "" && f.Witness == nil && f.Line == 0 && f.Rule.Class() == finding.Text && messageHasValues(f):
		// Such edits to one place need a line each, so they make one list.
		return edit{statement: statement{rule: f.Rule, kind: f.Kind, fails: f.Fails}, path: f.Path}
	}
	return edit{statement: statementOf(f), path: f.Path, change: changeKey(f)}
}

// separator joins the parts of a key. No valid UTF-8 holds it.
const separator = "\xff"

// changeKey is the same for findings that make the same change, even to
// different texts or to different lists of required names.
func changeKey(f *finding.Finding) string {
	if before, after, ok := bothTexts(f); ok {
		return changedWords(before, after)
	}
	if strings.HasSuffix(f.Path, "/required") && f.Rule.Class() != finding.Text {
		before, _ := decode(f.Before).([]any)
		after, _ := decode(f.After).([]any)
		if before != nil || after != nil {
			return onlyIn(before, after) + separator + onlyIn(after, before)
		}
	}
	return string(f.Before) + separator + string(f.After)
}

// changedWords lists what was removed and inserted, without the text around it.
func changedWords(before, after string) string {
	var key strings.Builder
	for _, p := range compareWords(before, after) {
		if p.changed() {
			key.WriteString(p.removed + separator + p.inserted + separator)
		}
	}
	return key.String()
}

// onlyIn lists the items of one list that the other lacks.
func onlyIn(list, other []any) string {
	only := map[string]bool{}
	for _, item := range list {
		only[safetext.Compact(item)] = true
	}
	for _, item := range other {
		delete(only, safetext.Compact(item))
	}
	return strings.Join(slices.Sorted(maps.Keys(only)), ",")
}
