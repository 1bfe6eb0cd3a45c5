package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// Check holds each tool of a surface to the policy.
func (p Policy) Check(s *manifest.Surface) []finding.Finding {
	if len(p) == 0 {
		return nil
	}
	bindings, unused := p.bind(s)
	findings := slices.Concat(p.checkEach(s, bindings)...)
	for _, def := range unused {
		c := checker{name: def.ID}
		if c.definition(def); def.Problems == nil {
			c.add(finding.PolicyUnused, def.Get("/id"), "", "no tool has this id")
		}
		findings = append(findings, c.findings...)
	}
	return findings
}

func (p Policy) checkEach(s *manifest.Surface, bindings []*binding) [][]finding.Finding {
	needsScopeRail := p.has(formats.ScopeRail)
	return parallel.Map(bindings, func(b *binding) []finding.Finding {
		c := checker{name: b.tool.Name()}
		if needsScopeRail && b.definitions[formats.ScopeRail] == nil {
			c.add(finding.PolicyMissing, document.Doc{}, "", "it has no ScopeRail definition; ssx policy init drafts one")
		}
		for _, list := range b.definitions {
			for i, def := range list {
				if i > 0 {
					c.add(finding.PolicyMissing, def.Get("/id"), "", fmt.Sprintf("a second %s for this tool; the first is at %s", def.Format, list[0].Place()))
				} else if b.rival != nil {
					c.add(finding.PolicyMissing, def.Get("/id"), "/name", fmt.Sprintf("the id %s names both this tool and %s", def.ID, b.rival.Name()))
				}
				if c.definition(def); def.Problems == nil {
					c.against(def, b.tool, s.HashOnly)
				}
			}
		}
		return c.findings
	})
}

// A checker collects the findings on one tool.
type checker struct {
	name     string
	findings []finding.Finding
}

// add names the place in a violation's message, which then stands on its own.
// Warnings repeat over many tools, and are grouped by theirs.
func (c *checker) add(rule finding.Rule, at document.Doc, path, message string) {
	if rule.Class() == finding.Violation && at.File != "" {
		message = at.Place() + ": " + message
	}
	c.findings = append(c.findings, finding.Finding{Rule: rule, Kind: finding.Tool, Name: c.name, File: at.File, Line: at.Line(), Path: path, Message: message})
}

// against holds a valid definition against the real tool.
func (c *checker) against(def *formats.Definition, tool manifest.Definition, hashOnly bool) {
	if hashOnly {
		c.add(finding.PolicyMismatch, def.Doc, "", "the manifest holds only a hash of the tool, which cannot be held against a definition; check the live server")
		return
	}
	members := def.Format.SchemaMembers()
	if differences := differ(def.Members()[members[0]], tool["inputSchema"]); differences != "" {
		c.add(finding.PolicyMismatch, def.Get("/"+members[0]), "/inputSchema", "the tool's input differs from "+members[0]+": "+differences)
	}
	if declared := def.Members()[members[1]]; declared != nil && tool["outputSchema"] != nil {
		if differences := differ(declared, tool["outputSchema"]); differences != "" {
			c.add(finding.PolicyDoubtful, def.Get("/"+members[1]), "/outputSchema", "the tool's output differs from "+members[1]+": "+differences)
		}
	}
	if def.Format == formats.Spec {
		if names := personalParameters(tool["inputSchema"]); names != nil && def.Get("/safety/pii_allowed").Value == false {
			c.add(finding.PolicyDoubtful, def.Get("/safety/pii_allowed"), "/inputSchema", "pii_allowed is false, but the tool takes "+strings.Join(names, ", "))
		}
	} else if least, hint := statedEffect(tool); rank(formats.SideEffects, def.Text("/sideEffect")) < rank(formats.SideEffects, least) {
		c.add(finding.PolicyMismatch, def.Get("/sideEffect"), "/annotations", fmt.Sprintf("sideEffect is %s, but the tool says %s, so it is at least %s", def.Text("/sideEffect"), hint, least))
	}
}

// statedEffect returns the mildest side effect that a tool's explicit hints allow.
func statedEffect(tool manifest.Definition) (effect, hint string) {
	switch hints, _ := tool["annotations"].(map[string]any); {
	case hints["readOnlyHint"] != true && hints["destructiveHint"] == true:
		return "consequential", "destructiveHint: true"
	case hints["readOnlyHint"] == false:
		return "reversible", "readOnlyHint: false"
	}
	return "none", ""
}

// differ says how two schemas differ in meaning, or returns "". They are the
// same if each has the other's properties and accepts the other's values.
func differ(declared, actual any) string {
	if canon.Equal(declared, actual) {
		return ""
	}
	changes := func(from, to any, classes ...finding.Class) (messages []string) {
		one := func(schema any) *manifest.Surface {
			return &manifest.Surface{Tools: []manifest.Definition{{"name": "", "inputSchema": schema}}}
		}
		for _, f := range diff.Surfaces(one(from), one(to)) {
			if slices.Contains(classes, f.Rule.Class()) {
				messages = append(messages, f.Message)
			}
		}
		return messages
	}
	telling := []finding.Class{finding.Breaking, finding.Unknown, finding.Added}
	messages := changes(declared, actual, append(telling, finding.Compatible)...)
	if messages == nil || changes(declared, actual, telling...) == nil && changes(actual, declared, telling...) == nil {
		return ""
	}
	const most = 6
	if len(messages) > most {
		messages = append(messages[:most], fmt.Sprintf("and %d more", len(messages)-most))
	}
	return strings.Join(messages, "; ")
}
