package fleet

import (
	"github.com/ssx-mcp/ssx/internal/review"
)

// Member returns the server with its manifest, as a review of the whole project takes it.
func (s *Server) Member() review.Member {
	pin, err := s.ReadPin()
	return review.Member{Name: s.Name, Reviewer: s.Reviewer, Pin: pin, Problem: err}
}

// Members returns all of the project's servers, also those that this run is not about.
// Those have only the trust list, since nothing is reported on them.
func (f *Fleet) Members() []review.Member {
	selected := map[string]*Server{}
	for _, server := range f.Servers {
		selected[server.Name] = server
	}
	var members []review.Member
	for _, entry := range f.Project.Servers {
		if server := selected[entry.Name]; server != nil {
			members = append(members, server.Member())
		} else if !entry.Disabled {
			bystander := &Server{Server: entry, Reviewer: review.Reviewer{Trust: f.trust}}
			members = append(members, bystander.Member())
		}
	}
	return members
}

// Check holds the pinned manifests to the specification and to their policies, and to each other. It runs nothing.
func (f *Fleet) Check() *review.Result {
	wanted := map[string]bool{}
	for _, server := range f.Servers {
		wanted[server.Name] = true
	}
	return review.CheckProject(f.Members(), wanted)
}
