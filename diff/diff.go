package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/manifest"
)

// Surfaces returns one finding for each edit that leads from the baseline to
// the current surface: on instructions, then on tools, prompts, templates and
// resources, each by name. Fails is set as the finding's class does by default.
func Surfaces(baseline, current *manifest.Surface) []finding.Finding {
	findings := slices.Concat(
		compareInstructions(baseline.Instructions, current.Instructions),
		compareTools(baseline, current),
		compareSection(finding.Prompt, baseline.Prompts, current.Prompts),
		compareSection(finding.Template, baseline.Templates, current.Templates),
		compareSection(finding.Resource, baseline.Resources, current.Resources),
	)
	findings = withSuspectText(findings, baseline, current)
	server := cmp.Or(baseline.Server.Name, current.Server.Name)
	for i := range findings {
		findings[i].Server = server
		findings[i].Fails = findings[i].Rule.Class().FailsByDefault()
	}
	return findings
}

// compareInstructions takes nil for instructions that were not captured.
func compareInstructions(before, after *string) []finding.Finding {
	if before == nil || after == nil {
		captured := cmp.Or(before, after)
		return gap{
			kind:       finding.Instructions,
			part:       "instructions",
			inBaseline: before != nil,
			inCurrent:  after != nil,
			hasContent: captured != nil && *captured != "",
		}.findings()
	}
	if *before == *after {
		return nil
	}
	changes := []change{{
		rule:    finding.InstructionsChanged,
		message: "the instructions changed",
		before:  *before,
		after:   *after,
	}}
	changes = append(changes, newHiddenText(*before, *after)...)
	return toFindings(finding.Instructions, "", changes)
}

func compareTools(baseline, current *manifest.Surface) []finding.Finding {
	if baseline.HashOnly || current.HashOnly {
		return compareHashedTools(baseline, current)
	}
	return compareLists(finding.Tool, baseline.Tools, current.Tools, compareMember)
}

// compareSection compares prompts, templates or resources. A nil list was not captured.
func compareSection(kind finding.Kind, before, after []manifest.Definition) []finding.Finding {
	if before == nil || after == nil {
		return gap{
			kind:       kind,
			part:       string(kind) + "s",
			inBaseline: before != nil,
			inCurrent:  after != nil,
			hasContent: len(before)+len(after) > 0,
		}.findings()
	}
	return compareLists(kind, before, after, compareMember)
}

// compareLists pairs the definitions of two lists and compares each pair.
// Judging schemas is slow, so the pairs are compared in parallel.
func compareLists(kind finding.Kind, before, after []manifest.Definition, compare memberComparer) []finding.Finding {
	pairs := match(kind, before, after)
	findings := parallel.Map(pairs, func(p pair) []finding.Finding { return comparePair(kind, p, compare) })
	return slices.Concat(findings...)
}

// A gap is a part of the surface that cannot be compared, because at most one side captured it.
type gap struct {
	kind       finding.Kind
	part       string // as a message names it
	inBaseline bool
	inCurrent  bool
	hasContent bool // whether the side that captured the part found anything in it
}

// findings reports the gap, unless nothing could have been missed because of it.
func (g gap) findings() []finding.Finding {
	f := finding.Finding{Rule: finding.NotCompared, Kind: g.kind}
	switch {
	case g.inBaseline && g.hasContent:
		f.Rule = finding.NotCaptured
		f.Message = fmt.Sprintf(
			"the baseline holds %s, which the source did not capture; compare with the live server", g.part)
	case g.inBaseline:
		f.Message = fmt.Sprintf("the source did not capture %s, so new ones would go unseen", g.part)
	case g.inCurrent && g.hasContent:
		f.Message = fmt.Sprintf("the baseline does not record %s; scan the live server for one that does", g.part)
	default:
		return nil
	}
	return []finding.Finding{f}
}
