package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
)

// The sections of a changelog.
const (
	notCompared = "Not compared"
	removals    = "Removed (breaking)"
	breaks      = "Breaking"
	mayBreak    = "Possibly breaking"
	additions   = "Added"
	changes     = "Changed"
)

var changelogSections = []string{notCompared, removals, breaks, mayBreak, additions, changes}

const (
	// An entry on more things than this lists them on a line of their own.
	maxLeadingNames = 4
	// maxEntryAbout is how much of a new tool's description an entry quotes.
	maxEntryAbout = 160
)

// changelogReport writes release notes. A waived change is still a change, so it is listed too.
func changelogReport(r result, style Style) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n", codeSpan(r.titleWithVersions()))
	if !r.Compares {
		out.WriteString("Nothing was compared, so there is no list of changes.\n\n")
		out.WriteString(capitalise(r.headline()) + "\n")
		for _, note := range r.notes(style.Advice) {
			out.WriteString("\n" + inlineUpTo(note, maxNoteCharacters) + "\n")
		}
		writeEntries(&out, "Findings", changelogEntries(r.findings))
		return out.String()
	}
	for _, note := range []string{r.serversNote(), r.limitNote()} {
		if note != "" {
			out.WriteString(inlineUpTo(note, maxNoteCharacters) + "\n\n")
		}
	}

	bySection := map[string][]*finding.Finding{}
	for _, f := range withRenames(worstFirst(slices.Concat(r.findings, r.waived))) {
		bySection[sectionOf(f)] = append(bySection[sectionOf(f)], f)
	}
	out.WriteString(r.changelogLead(bySection) + "\n")
	for _, section := range changelogSections {
		writeEntries(&out, section, changelogEntries(bySection[section]))
	}
	return out.String()
}

// sectionOf returns nothing for a finding that is a judgement and no change, or that changes no meaning.
func sectionOf(f *finding.Finding) string {
	switch f.Rule {
	case finding.NotCaptured, finding.NotCompared, finding.TooManyParts:
		return notCompared
	case finding.ToolRemoved, finding.DefinitionRemoved:
		return removals
	case finding.HintChanged, finding.HeaderBound, finding.NameShared, finding.HintStated,
		finding.PolicyWeakened, finding.PolicyChanged:
		return changes
	}
	switch f.Rule.Class() {
	case finding.Untrusted, finding.Unreachable:
		return notCompared
	case finding.Breaking:
		return breaks
	case finding.Unknown:
		return mayBreak
	case finding.Added:
		return additions
	case finding.Text, finding.Compatible:
		return changes
	}
	return ""
}

// changelogLead says how far the list can be relied on, so that an empty one never passes for good news.
func (r result) changelogLead(bySection map[string][]*finding.Finding) string {
	listed := func(section string) bool { return len(bySection[section]) > 0 }
	isJudgement := func(f *finding.Finding) bool { return f.Rule.Class() != finding.Cosmetic }
	judgements := ""
	if slices.ContainsFunc(bySection[""], isJudgement) {
		judgements = "The full report has findings that are not changes."
	}
	var lead string
	switch {
	case !r.complete():
		return "**The changes are unknown:** " + r.headline()
	case listed(notCompared), r.omitted() > 0:
		lead = "**This list may be incomplete.**"
	case listed(removals), listed(breaks):
		lead = "Some of these changes break existing callers."
	case slices.ContainsFunc(changelogSections, listed):
		lead = "What is offered has changed."
	case listed(""):
		lead = "What is offered means the same as before."
	default:
		lead = "No changes."
	}
	return lead + phrase(" ", judgements, "")
}

// changelogEntries makes a group for each entry of a section.
func changelogEntries(findings []*finding.Finding) []group {
	var entries []group
	// Whether a finding fails is a verdict, so it must not split an entry.
	for _, kind := range groupBy(findings, func(f *finding.Finding) string { return kindOf(f).words }) {
		messages := groupBy(kind, func(f *finding.Finding) string { return f.Message })
		isMinor := kind.class() == finding.Text && kind[0].Rule != finding.DefaultChanged
		switch {
		case isWholeDefinition(kind[0]):
			entries = append(entries, oneEach(kind)...)
		case isMinor && len(messages) > maxTextMessages:
			entries = append(entries, kind)
		default:
			entries = append(entries, messages...)
		}
	}
	return entries
}

func writeEntries(out *strings.Builder, heading string, entries []group) {
	if len(entries) > 0 {
		fmt.Fprintf(out, "\n### %s\n\n", heading)
	}
	for _, g := range entries {
		var names []string
		for _, name := range g.names() {
			names = append(names, codeSpan(name))
		}
		list := strings.Join(names, ", ")
		message := inline(g.message()) + about(g[0])
		if len(names) > maxLeadingNames {
			fmt.Fprintf(out, "- %s: %s\n  - %s\n", plural(len(names), g.noun()), message, list)
		} else {
			fmt.Fprintf(out, "- %s: %s\n", list, message)
		}
	}
}

// about quotes the first sentence of a new definition's description.
func about(f *finding.Finding) string {
	definition, _ := asDefinition(f, f.After)
	description, _ := definition["description"].(string)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	sentence, _, _ := strings.Cut(firstLine, ". ")
	if sentence == "" {
		return ""
	}
	return ". " + inline(clip(strings.TrimRight(sentence, ". \r"), maxEntryAbout))
}
