package review

import (
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Watched is one server of a project, as a round of checks finds it.
type Watched struct {
	Name string
	// Pin is the server's manifest. It has no data if there is none.
	Pin      File
	Launches []string
	// Problem, if there is one, says why the launch or the manifest could not be read.
	Problem error
	// Capture scans the server. It is called only if the pin is trusted.
	Capture func(withResources bool) (*manifest.Surface, error)
	// Published fetches the publisher's manifest. It is called only on drift, and only if a publisher is followed.
	Published func() (File, error)
	// ClientFindings are about how clients run the server.
	ClientFindings []finding.Finding
}

// Watch is [Reviewer.Diff] for a server of a project. Its manifest must be
// trusted, and must pin its name and its launch. Every failure is a finding.
func (r Reviewer) Watch(server Watched) *Result {
	result, err := r.diffPinned(server)
	if err != nil {
		result = &Result{Compares: true, Subjects: []Subject{{File: File{Name: server.Pin.Name}}}}
		r.Gate.add(result, server.Pin.Name, server.Name, unreachable(err))
	}
	r.Gate.add(result, server.Pin.Name, server.Name, server.ClientFindings)
	if result.WasCompared() {
		r.Gate.markTried(result, isForChanges)
	}

	// A manifest that was rejected could not give the server's name.
	result.Subjects[0].Server.Name = server.Name
	result.Subjects[0].History = nil // It holds a copy of the manifest, which no report needs.
	for i := range result.Findings {
		result.Findings[i].Server = server.Name
	}
	return result
}

func (r Reviewer) diffPinned(server Watched) (*Result, error) {
	if server.Problem != nil {
		return nil, server.Problem
	}
	live := Input{File: File{Name: server.Name}, Capture: server.Capture}
	var release *SignedRelease
	var withheld *int
	compare := func(before, after Opened) (findings []finding.Finding) {
		// No single server may bring a service down.
		if err := check.Parts(before.Surface, after.Surface); err != nil {
			return []finding.Finding{{Rule: finding.TooManyParts, Message: err.Error()}}
		}
		findings = r.compare(before, after)
		if !slices.ContainsFunc(findings, r.Gate.failsOnChange) {
			return findings
		}
		if r.Tolerance != nil {
			withheld = new(r.countWithheld(before, after.Surface, findings))
		}
		if r.Publisher == nil {
			return findings
		}
		var err error
		release, err = r.findRelease(server.Published, before.Trusted, after.Surface)
		if err != nil {
			message := "no signed release accounts for the change: " + err.Error()
			findings = append(findings, finding.Finding{Rule: finding.ReleaseUnsigned, Message: message})
		}
		return findings
	}
	result, err := r.For(server.Name, server.Launches...).diffWith(compare, Input{File: server.Pin}, live)
	if err != nil {
		return nil, err
	}
	result.Subjects[0].Release = release
	result.Subjects[0].Withheld = withheld
	return result, nil
}
