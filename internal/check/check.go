// Package check holds a surface to the MCP specification, and finds hidden and suspect text.
package check

import (
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/manifest"
)

// A check looks for one kind of problem in one subject at a time.
type check struct {
	appliesTo func(subject) bool
	find      func(subject) []finding.Finding
}

// checks has a row for each check, in the order in which findings are listed.
var checks = []check{
	{appliesTo: everything, find: hiddenText},
	{appliesTo: everything, find: suspectText},
	{appliesTo: wholeTools, find: invalidMembers},
	{appliesTo: wholeTools, find: badName},
	{appliesTo: wholeTools, find: flawedSchema("inputSchema")},
	{appliesTo: wholeTools, find: misplacedHeaders},
	{appliesTo: wholeTools, find: flawedSchema("outputSchema")},
	{appliesTo: wholeTools, find: outputNotObject},
	{appliesTo: calledByName, find: sharedName},
}

func everything(subject) bool { return true }

// wholeTools leaves out the tools of which a manifest holds only a hash.
func wholeTools(s subject) bool { return s.kind == finding.Tool && !s.surface.HashOnly }

// calledByName selects the kinds that a client asks for by name. The others have a URI.
func calledByName(s subject) bool { return s.kind == finding.Tool || s.kind == finding.Prompt }

// Surface returns what is wrong with a surface, whatever came before it.
func Surface(s *manifest.Surface) []finding.Finding {
	findings := run(checks, subjectsOf(s))
	if s.HashOnly {
		findings = append(findings, finding.Finding{
			Rule:    finding.NotCaptured,
			Message: "it holds only hashes, so the schemas and hints cannot be checked; check the live server",
		})
	}
	return findings
}

// Text returns only the findings of [Surface] that are about hidden or suspect text.
// Each rule has one for each such string, and its After is the whole string.
func Text(s *manifest.Surface) []finding.Finding {
	textChecks := []check{{appliesTo: everything, find: hiddenText}, {appliesTo: everything, find: suspectText}}
	return run(textChecks, subjectsOf(s))
}

// run applies the checks in parallel, and returns the findings in the subjects' order.
func run(checks []check, subjects []subject) []finding.Finding {
	found := parallel.Map(subjects, func(s subject) (findings []finding.Finding) {
		for _, c := range checks {
			if c.appliesTo(s) {
				findings = append(findings, c.find(s)...)
			}
		}
		return findings
	})
	return slices.Concat(found...)
}
