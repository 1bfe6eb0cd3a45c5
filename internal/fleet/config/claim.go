package config

import (
	"slices"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/manifest"
)

// claimNames gives protected entries the names that are written in them, since their guards ask for those.
// It returns the servers that have got their name. Where entries with one name differ, only some do.
func claimNames(imported []*Server, byName map[string]*Server) map[*Server]bool {
	claims := map[string][]*Server{}
	for _, s := range imported {
		// So far only the project's own servers have names, and an entry is compared with those by its own.
		isFree := byName[s.Name] == nil && byName[s.protectedName] == nil
		if s.protectedName != "" && isFree && !s.givesWay() {
			claims[s.protectedName] = append(claims[s.protectedName], s)
		}
	}
	isNamed := map[*Server]bool{}
	for name, claimants := range claims {
		rightful := rightfulOf(name, claimants)
		for _, s := range claimants {
			if isSameServer(rightful, s) {
				s.Name = name
				byName[name] = join(byName[name], s)
				isNamed[s] = true
			}
		}
	}
	return isNamed
}

// rightfulOf prefers the entry that still has the pinned launch, so that an edit of one client breaks no other.
func rightfulOf(name string, claimants []*Server) *Server {
	first := claimants[0]
	if !slices.ContainsFunc(claimants, func(s *Server) bool { return !isSameServer(first, s) }) {
		return first
	}
	pinned := first.project.pinnedLaunch(name)
	for _, s := range claimants {
		digests, _ := s.Digests() // An unreadable env file is reported when the server is used.
		if s.Problem == "" && slices.Contains(digests, pinned) {
			return s
		}
	}
	return first
}

// pinnedLaunch returns the digest in a manifest, or "". It is unchecked, and only chooses a name.
func (p *Project) pinnedLaunch(name string) string {
	data, err := document.Content(p.manifestFile(name))
	if err != nil {
		return ""
	}
	m, err := manifest.Parse(data)
	if err != nil {
		return ""
	}
	return m.Release().Launch
}
