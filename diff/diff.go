// Package diff says how two surfaces differ, and what each difference means.
package diff

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/hidden"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/manifest"
)

// Surfaces returns one finding for each edit that leads from the baseline to
// the current surface: on instructions, then on tools, prompts, templates and
// resources, each by name. Fails is set as the finding's class does by default.
func Surfaces(baseline, current *manifest.Surface) []finding.Finding {
	findings := instructions(baseline.Instructions, current.Instructions)
	oldTools, newTools, gaps := comparableTools(baseline, current)
	findings = slices.Concat(findings, gaps,
		section(finding.Tool, oldTools, newTools, baseline.HashOnly || current.HashOnly),
		section(finding.Prompt, baseline.Prompts, current.Prompts, false),
		section(finding.Template, baseline.Templates, current.Templates, false),
		section(finding.Resource, baseline.Resources, current.Resources, false))
	server := baseline.Server.Name
	if server == "" {
		server = current.Server.Name
	}
	for i := range findings {
		findings[i].Server, findings[i].Fails = server, findings[i].Rule.Class().FailsByDefault()
	}
	return findings
}

func instructions(before, after *string) (findings []finding.Finding) {
	if before == nil || after == nil {
		return gap(finding.Instructions, "instructions", before != nil, after != nil, before != nil && *before != "" || after != nil && *after != "")
	}
	if *before == *after {
		return nil
	}
	changed := change{rule: finding.InstructionsChanged, message: "the instructions changed", before: *before, after: *after}
	for _, c := range append([]change{changed}, newlyHidden(*before, *after)...) {
		findings = append(findings, c.finding(finding.Instructions, ""))
	}
	return findings
}

// gap reports a part that at most one side captured.
func gap(kind finding.Kind, part string, inBaseline, inCurrent, hasContent bool) []finding.Finding {
	f := finding.Finding{Rule: finding.NotCompared, Kind: kind}
	switch {
	case inBaseline && hasContent:
		f.Rule, f.Message = finding.NotCaptured, fmt.Sprintf("the baseline holds %s, which the source did not capture; compare with the live server", part)
	case inBaseline:
		f.Message = fmt.Sprintf("the source did not capture %s, so new ones would go unseen", part)
	case inCurrent && hasContent:
		f.Message = fmt.Sprintf("the baseline does not record %s; scan the live server for one that does", part)
	default:
		return nil
	}
	return []finding.Finding{f}
}

func section(kind finding.Kind, before, after []manifest.Definition, hashes bool) []finding.Finding {
	if kind != finding.Tool && (before == nil || after == nil) {
		return gap(kind, string(kind)+"s", before != nil, after != nil, len(before)+len(after) > 0)
	}
	return slices.Concat(parallel.Map(match(kind, before, after), func(p pair) (findings []finding.Finding) {
		for _, c := range append(p.changes(kind, hashes), newlyHidden(p.before, p.after)...) {
			findings = append(findings, c.finding(kind, p.name))
		}
		return findings
	})...)
}

func newlyHidden(before, after any) (changes []change) {
	spots := hidden.In(after)
	if spots == nil {
		return nil
	}
	known := map[string]bool{}
	for _, spot := range hidden.In(before) {
		known[spot.Text] = true
	}
	for _, spot := range spots {
		if !known[spot.Text] {
			changes = append(changes, change{rule: finding.TextHidden, path: spot.Path, message: "hidden text: " + spot.Why, before: absent, after: spot.Text})
		}
	}
	return changes
}
