package config

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
)

// readImports returns the entries of all imported configs.
func (p *Project) readImports(imports document.Doc) ([]clients.Entry, error) {
	var all []clients.Entry
	for _, file := range imports.Scalars() {
		path := p.resolve(file)
		entries, err := clients.Read(path, p.Dir)
		if err != nil {
			return nil, fmt.Errorf("%w\n%s imports that file", err, imports.Place())
		}
		all = append(all, entries...)
	}
	return all, nil
}

// importedServers makes a server of each entry. Behind a guard, that is the guarded one.
func (p *Project) importedServers(entries []clients.Entry) []*Server {
	var servers []*Server
	for _, entry := range entries {
		s := &Server{
			Launch:   entry.Upstream,
			Name:     entry.Name,
			Place:    entry.Place,
			Disabled: entry.Disabled,
			Problem:  entry.Problem,
			project:  p,
			client:   entry.Client,
		}
		if entry.Guard != nil {
			s.guardedName = entry.Guard.Name()
		}
		// Whatever such an entry runs, it must not pass in silence for the guarded server.
		if s.guardedName != "" && entry.Guard.Wrapped {
			s.Problem = "it runs another program, and only passes ssx guard " + s.guardedName + " to that"
			s.guardedName = ""
		}
		servers = append(servers, s)
	}
	return servers
}

// merge returns the project's servers, sorted by name. One of the project's own
// wins over imported ones. Imported servers that share a name and differ are
// renamed, from the second on, to NAME@CLIENT.
func merge(own, imported []*Server) []*Server {
	byName := map[string]*Server{}
	for _, s := range own {
		byName[s.Name] = s
	}
	for _, s := range imported {
		if s.guardedName != "" {
			if guarded := byName[s.guardedName]; guarded != nil && guarded.Own {
				continue
			}
			s.Problem = fmt.Sprintf(
				"it runs ssx guard %[1]s; move that server's launch to servers.%[1]s in ssx.yaml", s.guardedName)
		}
		s.Name = chooseName(s, byName)
		earlier := byName[s.Name]
		if earlier == nil || (earlier.Disabled && !earlier.Own) {
			byName[s.Name] = s
		}
	}
	var servers []*Server
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		servers = append(servers, byName[name])
	}
	return servers
}

// chooseName returns the first name that is free, or that an imported server can share.
func chooseName(s *Server, byName map[string]*Server) string {
	name := s.Name
	for n := 1; byName[name] != nil && !canShareName(byName[name], s); n++ {
		name = s.Name + "@" + s.client
		if n > 1 {
			name += fmt.Sprint("-", n)
		}
	}
	return name
}

// canShareName reports whether an imported server needs no name of its own beside the
// holder of a name, because one of them gives way or because both are the same.
func canShareName(holder, s *Server) bool {
	if holder.Own && holder.Name == s.Name {
		return true
	}
	if holder.Disabled || s.Disabled {
		return true
	}
	// The values count here: with another token, the same command may offer other tools.
	sameValues := maps.Equal(holder.Env, s.Env) && maps.Equal(holder.Headers, s.Headers)
	// An unreadable env file is reported when the server is used.
	holderDigest, _ := holder.Digest()
	digest, _ := s.Digest()
	return sameValues && holderDigest == digest && holder.Problem == s.Problem
}
