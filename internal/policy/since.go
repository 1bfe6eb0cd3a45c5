package policy

import (
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// Since reports how the policy for a surface's tools differs from an earlier one.
// formerNames maps each renamed tool to the name that it had. Such a tool is
// compared with its policy under that name, and reported under the new one.
func (p Policy) Since(earlier Policy, s *manifest.Surface, formerNames map[string]string) []finding.Finding {
	if len(earlier) == 0 {
		return nil
	}
	current, _ := p.bind(s)
	underNewNames, _ := earlier.bind(s)
	underFormerNames, _ := earlier.bind(withNames(s, formerNames))

	var findings []finding.Finding
	for i, b := range current {
		_, renamed := formerNames[b.tool.Name()]
		for _, format := range formats.All {
			old := underFormerNames[i].usable(format)
			if old == nil {
				// The earlier policy may have been ready for the new name.
				old = underNewNames[i].usable(format)
			}
			if old != nil {
				findings = append(findings, changesSince(old, b, renamed)...)
			}
		}
	}
	return findings
}

// withNames returns as much of the surface as binding needs, with some tools under other names.
func withNames(s *manifest.Surface, names map[string]string) *manifest.Surface {
	tools := slices.Clone(s.Tools)
	for i, tool := range tools {
		if name, ok := names[tool.Name()]; ok {
			tools[i] = manifest.Definition{"name": name}
		}
	}
	return &manifest.Surface{Server: s.Server, Tools: tools}
}

// changesSince compares a tool's earlier definition with its current one in the same format.
func changesSince(old *definition, b *binding, renamed bool) []finding.Finding {
	if len(b.all(old.Format)) == 0 {
		message := "its " + old.Format.Name + " was dropped"
		if renamed {
			message += ": none has the tool's new name"
		}
		return []finding.Finding{{
			Rule:    finding.PolicyWeakened,
			Kind:    finding.Tool,
			Name:    b.tool.Name(),
			Message: message,
		}}
	}
	current := b.usable(old.Format)
	if current == nil {
		return nil // Check reports an invalid or repeated definition as a violation.
	}
	c := comparison{tool: b.tool.Name(), renamed: renamed, old: old, current: current}
	return c.changes("")
}

// A comparison is of two valid definitions of one tool, in the same format.
type comparison struct {
	tool         string
	renamed      bool
	old, current *definition
}

// changes returns one finding for each member at or below a pointer that differs.
// It reads the sources, so that it also sees the members that no term covers.
func (c comparison) changes(at string) (findings []finding.Finding) {
	before := c.old.Source.Get(at)
	after := c.current.Source.Get(at)
	if c.isReportedElsewhere(at) || canon.Equal(before.Value, after.Value) || sameWords(before, after) {
		return nil
	}
	names := memberNames(before, after)
	// A schema counts as one member, however much of it changed.
	if len(names) == 0 || c.current.Output.Holds(at) {
		return []finding.Finding{c.finding(at, before, after)}
	}
	for _, name := range names {
		findings = append(findings, c.changes(pointer.Join(at, name))...)
	}
	return findings
}

// isReportedElsewhere is true of the members that follow the tool, whose own diff shows their change.
func (c comparison) isReportedElsewhere(at string) bool {
	return c.current.Input.Holds(at) || c.renamed && c.current.ID.Holds(at)
}

// finding describes the change to one member.
func (c comparison) finding(at string, before, after document.Doc) finding.Finding {
	member := formats.Member{Pointer: at}.Name()
	f := finding.Finding{
		Rule:    finding.PolicyChanged,
		Kind:    finding.Tool,
		Name:    c.tool,
		File:    after.File,
		Line:    after.Line(),
		Message: "the policy's " + member + " changed",
		Before:  encode(before.Value),
		After:   encode(after.Value),
	}
	isHere := func(text formats.Field[any]) bool { return text.Holds(at) }
	if how := howWeakened(c.old, c.current, at); how != "" {
		f.Rule = finding.PolicyWeakened
		f.Message = "weaker policy: " + member + " " + how
	} else if slices.ContainsFunc(c.current.Guidance, isHere) {
		f.Rule = finding.DescriptionChanged
	}
	return f
}

// memberNames returns the names that either object has, sorted.
func memberNames(a, b document.Doc) []string {
	names := slices.Collect(maps.Keys(a.Members()))
	names = slices.AppendSeq(names, maps.Keys(b.Members()))
	slices.Sort(names)
	return slices.Compact(names)
}

// sameWords reports whether two values are lists of the same words, in any order.
func sameWords(a, b document.Doc) bool {
	first := a.Texts("")
	second := b.Texts("")
	return len(first) > 0 && len(without(first, second)) == 0 && len(without(second, first)) == 0
}
