package check

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/suspect"
	"github.com/ssx-mcp/ssx/manifest"
)

// A subject is what a check looks at: one definition, or the server's instructions.
type subject struct {
	surface    *manifest.Surface
	server     *suspect.Server
	kind       finding.Kind
	definition manifest.Definition // It is nil for the instructions.
	// namesakes counts the earlier definitions of its kind that have the same name.
	namesakes int
}

// subjectsOf lists everything on a surface that a check can look at.
func subjectsOf(s *manifest.Surface) []subject {
	subjects := make([]subject, 0, len(s.Tools))
	server := suspect.NewServer(s)
	if s.Instructions != nil {
		subjects = append(subjects, subject{surface: s, server: server, kind: finding.Instructions})
	}
	add := func(kind finding.Kind, definitions []manifest.Definition) {
		uses := make(map[string]int, len(definitions))
		for _, def := range definitions {
			name := def.Name()
			next := subject{surface: s, server: server, kind: kind, definition: def, namesakes: uses[name]}
			subjects = append(subjects, next)
			uses[name]++
		}
	}
	add(finding.Tool, s.Tools)
	add(finding.Prompt, s.Prompts)
	add(finding.Template, s.Templates)
	add(finding.Resource, s.Resources)
	return subjects
}

// value returns the subject as a JSON value.
func (s subject) value() any {
	if s.kind == finding.Instructions {
		return *s.surface.Instructions
	}
	return map[string]any(s.definition)
}

// tool returns the subject's definition if it is a tool, and otherwise nil.
func (s subject) tool() manifest.Definition {
	if s.kind != finding.Tool {
		return nil
	}
	return s.definition
}

// finding returns a finding on the part of the subject at a JSON Pointer.
func (s subject) finding(rule finding.Rule, path, message string) finding.Finding {
	return finding.Finding{Rule: rule, Kind: s.kind, Name: s.definition.Label(), Path: path, Message: message}
}

// only is [subject.finding] for a check that has just one thing to report.
func (s subject) only(rule finding.Rule, path, message string) []finding.Finding {
	return []finding.Finding{s.finding(rule, path, message)}
}
