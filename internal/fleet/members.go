package fleet

import (
	"fmt"

	"github.com/ssx-mcp/ssx/internal/review"
)

// Member returns the server with its manifest, as a review of the whole project takes it.
func (s *Server) Member() review.Member {
	pin, err := s.ReadPin()
	if s.Unreadable {
		err = s.unusable()
	}
	return review.Member{Name: s.Name, Reviewer: s.Reviewer, Pin: pin, Problem: err}
}

// AllServers returns the project's enabled servers, also those that this run is not about.
// Of those, only the pin can be read.
func (f *Fleet) AllServers() []*Server {
	selected := map[string]*Server{}
	for _, server := range f.Servers {
		selected[server.Name] = server
	}
	var all []*Server
	for _, entry := range f.Project.Servers {
		if server := selected[entry.Name]; server != nil {
			all = append(all, server)
		} else if !entry.Disabled {
			all = append(all, &Server{Server: entry, Reviewer: f.pinReviewer(entry)})
		}
	}
	return all
}

// Check holds the pinned manifests to the specification and to their policies, and to each other. It runs nothing.
func (f *Fleet) Check() *review.Result {
	wanted := map[string]bool{}
	for _, server := range f.Servers {
		wanted[server.Name] = true
	}
	var members []review.Member
	for _, server := range f.AllServers() {
		members = append(members, server.Member())
	}
	return review.CheckProject(members, wanted)
}

// Log verifies the chain of a server's pins, and warns of pins in its history that the chain passes by.
func (f *Fleet) Log(server *Server) (*review.Log, error) {
	log, err := server.Member().Log()
	if err != nil {
		return nil, err
	}
	if strays := server.Store().Strays(log); len(strays) > 0 && log.Result.IsEmpty() {
		f.options.Warn(fmt.Sprintf("pins that are in the history and not in the chain: %d, such as %s", len(strays), strays[0]))
	}
	return log, nil
}
