package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Gate decides which findings fail and which are waived. The zero Gate has the defaults.
type Gate struct {
	failOn  []finding.Class // It is nil for the default classes.
	waivers waiverSet
}

// NewGate reads the classes that fail, each entry a list with commas, and the waivers.
func NewGate(failOn []string, waivers []Waiver) (Gate, error) {
	var gate Gate
	for _, list := range failOn {
		for name := range strings.SplitSeq(list, ",") {
			classes, err := classesNamed(name)
			if err != nil {
				return Gate{}, err
			}
			gate.failOn = append(gate.failOn, classes...)
		}
	}
	var err error
	gate.waivers, err = newWaiverSet(waivers)
	return gate, err
}

func classesNamed(name string) ([]finding.Class, error) {
	class := finding.Class(strings.TrimSpace(name))
	switch {
	case class == "any":
		return finding.Classes(), nil
	case class == finding.Breaking:
		// What is not proven harmless may be breaking.
		return []finding.Class{finding.Breaking, finding.Unknown}, nil
	case slices.Contains(finding.Classes(), class):
		return []finding.Class{class}, nil
	}
	known := strings.Trim(fmt.Sprint(finding.Classes()), "[]")
	return nil, fmt.Errorf("there is no class %q to fail on; use any, or some of %s", name, known)
}

// Waives reports whether a waiver covers a finding.
func (g Gate) Waives(f finding.Finding) bool {
	return len(g.waivers.covering(f)) > 0
}

func (g Gate) fails(f finding.Finding) bool {
	if alwaysFails(f) {
		return true
	}
	if g.failOn == nil {
		return f.Rule.Class().FailsByDefault()
	}
	return slices.Contains(g.failOn, f.Rule.Class())
}

// failsOnChange reports whether a finding fails, and is a change to the server rather than a matter of policy.
func (g Gate) failsOnChange(f finding.Finding) bool {
	return g.fails(f) && !g.Waives(f) && f.Rule.Class() != finding.Violation
}

// alwaysFails is true where nothing could be compared, so that no setting makes that look clean.
func alwaysFails(f finding.Finding) bool {
	class := f.Rule.Class()
	return class == finding.Untrusted || class == finding.Unreachable || f.Rule == finding.TooManyParts
}

// add puts findings into a result, as waived, failing or passing. It gives
// each its server and, unless it has one, its file.
func (g Gate) add(result *Result, file, server string, findings []finding.Finding) {
	result.Findings = slices.Grow(result.Findings, len(findings))
	for _, f := range findings {
		f.Server = server
		f.File = cmp.Or(f.File, file)
		if waivers := g.waivers.covering(f); len(waivers) > 0 {
			result.waive(f, waivers)
			continue
		}
		f.Fails = g.fails(f)
		result.Findings = append(result.Findings, f)
	}
}

// AddUnattached adds findings that are about a whole project, and none of its servers.
func (g Gate) AddUnattached(result *Result, findings []finding.Finding) {
	g.add(result, "", "", findings)
}

// result returns the result for findings on one surface.
func (g Gate) result(file string, s *manifest.Surface, findings []finding.Finding) *Result {
	subject := Subject{File: File{Name: file}, Server: s.Server, Tools: len(s.Tools)}
	result := &Result{Subjects: []Subject{subject}}
	g.add(result, file, s.Server.Name, findings)
	return result
}

// comparison returns the result for the differences between a manifest and a surface.
func (g Gate) comparison(before *Trusted, after *manifest.Surface, findings []finding.Finding) *Result {
	result := g.result(before.File.Name, after, findings)
	result.Compares = true
	result.Subjects[0].Server.Version = before.Surface().Server.Version
	result.Subjects[0].ComparedVersion = after.Server.Version
	return result
}
