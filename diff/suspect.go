package diff

import (
	"encoding/json"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/suspect"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/manifest"
)

// A label names the instructions, or the definitions of one kind and name.
type label struct {
	kind finding.Kind
	name string
}

func labelOf(f finding.Finding) label { return label{kind: f.Kind, name: f.Name} }

// withSuspectText adds, after the findings on each definition, the suspect sentences that are new in it.
// It takes whole surfaces, because what a sentence means depends on the tools that stand beside it.
func withSuspectText(findings []finding.Finding, baseline, current *manifest.Surface) []finding.Finding {
	if len(findings) == 0 {
		return findings
	}
	server := suspect.NewServer(current)
	before := byLabel(baseline)
	after := byLabel(current)
	last := map[label]int{}
	for i, f := range findings {
		here := labelOf(f)
		last[here] = i
		var former string
		if f.Rule == finding.ToolRenamed && json.Unmarshal(f.Before, &former) == nil {
			before[here] = before[label{kind: f.Kind, name: former}]
		}
	}
	// The findings are split after the last one on each definition.
	var parts [][]finding.Finding
	start := 0
	for i, f := range findings {
		if last[labelOf(f)] == i {
			parts = append(parts, findings[start:i+1])
			start = i + 1
		}
	}
	parts = parallel.Map(parts, func(part []finding.Finding) []finding.Finding {
		f := part[len(part)-1]
		// A section that was not compared has no text that is known to be new.
		if f.Rule == finding.NotCompared {
			return part
		}
		here := labelOf(f)
		return append(slices.Clip(part), newSuspectText(server, here, before[here], after[here])...)
	})
	return slices.Concat(parts...)
}

// byLabel returns what a model reads on a surface. Only definitions that share a name share a list.
func byLabel(s *manifest.Surface) map[label][]any {
	values := make(map[label][]any, len(s.Tools))
	if s.Instructions != nil {
		values[label{kind: finding.Instructions}] = []any{*s.Instructions}
	}
	add := func(kind finding.Kind, definitions []manifest.Definition) {
		for _, def := range definitions {
			here := label{kind: kind, name: def.Label()}
			values[here] = append(values[here], map[string]any(def))
		}
	}
	add(finding.Tool, s.Tools)
	add(finding.Prompt, s.Prompts)
	add(finding.Template, s.Templates)
	add(finding.Resource, s.Resources)
	return values
}

// newSuspectText reports the suspect text in after. A sentence that before had too, in any place, is not a change.
func newSuspectText(server *suspect.Server, at label, before, after []any) []finding.Finding {
	var spots []suspect.Spot
	for _, value := range after {
		var tool map[string]any
		if at.kind == finding.Tool {
			tool, _ = value.(map[string]any)
		}
		spots = append(spots, server.NewIn(before, value, tool)...)
	}
	var changes []change
	for _, spot := range spots {
		c := change{path: spot.Path, before: absent, after: spot.Text}
		changes = append(changes, c.as(finding.TextSuspect, "suspect text: "+spot.Why()))
	}
	return toFindings(at.kind, at.name, changes)
}
