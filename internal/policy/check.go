package policy

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/hidden"
	"github.com/ssx-mcp/ssx/internal/check/suspect"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/internal/pointer"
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
		c := checker{name: def.ID.Value}
		c.checkAlone(def)
		if def.Valid() {
			c.add(finding.PolicyUnused, def.Part(def.ID.Member), "", "no tool has this id")
		}
		findings = append(findings, c.findings...)
	}
	return findings
}

// checkEach returns the findings on each binding's tool.
func (p Policy) checkEach(s *manifest.Surface, bindings []*binding) [][]finding.Finding {
	required := map[*formats.Format]bool{}
	for _, def := range p {
		required[def.Format] = def.Format.CoversAll
	}
	server := suspect.NewServer(s)
	return parallel.Map(bindings, func(b *binding) []finding.Finding {
		c := checker{name: b.tool.Name(), hashOnly: s.HashOnly, server: server}
		for _, format := range formats.All {
			c.checkFormat(b, format, required[format])
		}
		return c.findings
	})
}

// A checker collects the findings on one tool.
type checker struct {
	name     string
	hashOnly bool
	server   *suspect.Server
	findings []finding.Finding
}

// checkFormat checks the definitions that a tool has, or should have, in one format.
func (c *checker) checkFormat(b *binding, format *formats.Format, required bool) {
	definitions := b.all(format)
	if required && len(definitions) == 0 {
		c.add(finding.PolicyMissing, document.Doc{}, "", "it has no "+format.Name+"; ssx policy init drafts one")
	}
	for i, def := range definitions {
		id := def.Part(def.ID.Member)
		if i > 0 {
			first := definitions[0].Source.Place()
			message := fmt.Sprintf("a second %s for this tool; the first is at %s", format.Name, first)
			c.add(finding.PolicyMissing, id, "", message)
		} else if b.rival != nil {
			message := fmt.Sprintf("the id %s names both this tool and %s", def.ID.Value, b.rival.Name())
			c.add(finding.PolicyMissing, id, "/name", message)
		}
		c.checkAlone(def)
		if def.Valid() {
			c.checkAgainst(def, b.tool)
			c.checkGuidance(def, b.tool)
		}
	}
}

// checkAlone checks what needs no tool.
func (c *checker) checkAlone(def *definition) {
	for _, problem := range def.Problems {
		c.add(finding.PolicyInvalid, problem.Doc, "", problem.Message)
	}
	c.checkText(def)
	if !def.Valid() {
		return
	}
	for _, check := range definitionChecks {
		for _, flaw := range check.find(&def.Terms) {
			c.add(check.rule, def.Part(flaw.member), "", flaw.message)
		}
	}
}

// checkText reports each string of a definition that hides something. It skips the
// schemas, which are copies that no model reads: the tool's own are checked instead.
func (c *checker) checkText(def *definition) {
	for _, spot := range hidden.In(def.Source.Value) {
		if def.Input.Holds(spot.Path) || def.Output.Holds(spot.Path) {
			continue
		}
		member := pointer.Keys(spot.Path)[0]
		message := "hidden text in the policy's " + member + ": " + spot.Why
		f := c.finding(finding.TextHidden, def.Source.Get(spot.Path), "", message)
		f.After = encode(spot.Text)
		c.findings = append(c.findings, f)
	}
}

// checkGuidance reports suspect text in what a catalogue shows to the model.
// A sentence that the tool has too is reported there.
func (c *checker) checkGuidance(def *definition, tool map[string]any) {
	for _, guidance := range def.Guidance {
		for _, spot := range c.server.NewIn(tool, guidance.Value, tool) {
			if spot.Text == todoLimits {
				continue // These are ssx's own words. Any other TODO counts, because a model reads it too.
			}
			message := "suspect text in the policy's " + guidance.Name() + ": " + spot.Why()
			f := c.finding(finding.TextSuspect, def.Source.Get(guidance.Pointer+spot.Path), "", message)
			f.After = encode(spot.Text)
			c.findings = append(c.findings, f)
		}
	}
}

// checkAgainst holds a valid definition against the real tool.
func (c *checker) checkAgainst(def *definition, tool manifest.Definition) {
	if c.hashOnly {
		c.add(finding.PolicyMismatch, def.Source, "", "the manifest holds only a hash of the tool, "+
			"which cannot be held against a definition; check the live server")
		return
	}
	for _, check := range toolChecks {
		for _, flaw := range check.find(&def.Terms, tool) {
			c.add(check.rule, def.Part(flaw.member), check.path, flaw.message)
		}
	}
}

// add records a finding. at is its place in the policy, and path its place in the tool.
func (c *checker) add(rule finding.Rule, at document.Doc, path, message string) {
	c.findings = append(c.findings, c.finding(rule, at, path, message))
}

// finding names the place in a violation's message, which then stands on its own.
// A warning has none, so that a report can group those that repeat over many tools.
func (c *checker) finding(rule finding.Rule, at document.Doc, path, message string) finding.Finding {
	if rule.Class() == finding.Violation && at.File != "" {
		message = at.Place() + ": " + message
	}
	return finding.Finding{
		Rule:    rule,
		Kind:    finding.Tool,
		Name:    c.name,
		File:    at.File,
		Line:    at.Line(),
		Path:    path,
		Message: message,
	}
}

// encode returns a value for a finding's Before or After, or nil if there is none.
func encode(v any) json.RawMessage {
	if v == nil {
		return nil
	}
	text, _ := json.Marshal(v) // It was parsed, so it encodes.
	return text
}
