package review

import (
	"github.com/ssx-mcp/ssx/finding"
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
	// Setup holds the findings on how clients run the server.
	Setup []finding.Finding
}

// Watch is [Reviewer.Diff] for a server of a project. Its manifest must be
// trusted, and must pin its name and its launch. Every failure is a finding.
func (r Reviewer) Watch(server Watched) *Result {
	result, err := r.diffPinned(server)
	if err != nil {
		result = &Result{Compares: true, Subjects: []Subject{{File: File{Name: server.Pin.Name}}}}
		r.Gate.add(result, server.Pin.Name, server.Name, []finding.Finding{unreachable(err)})
	}
	r.Gate.add(result, server.Pin.Name, server.Name, server.Setup)

	// A manifest that was rejected could not give the server's name.
	result.Subjects[0].Server.Name = server.Name
	for i := range result.Findings {
		result.Findings[i].Server = server.Name
	}
	return result
}

func (r Reviewer) diffPinned(server Watched) (*Result, error) {
	if server.Problem != nil {
		return nil, server.Problem
	}
	r.limitsParts = true
	live := Input{File: File{Name: server.Name}, Capture: server.Capture}
	return r.For(server.Name, server.Launches...).Diff(Input{File: server.Pin}, live)
}
