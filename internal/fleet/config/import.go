package config

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// readImports returns the entries of all imported configs. A file that cannot be
// read is an entry too, so that it is reported and hides no other.
func (p *Project) readImports(imports document.Doc) []clients.Entry {
	var all []clients.Entry
	for _, file := range imports.Scalars() {
		path := p.resolve(file)
		p.importPaths = append(p.importPaths, path)
		entries, err := clients.Read(path, p.Dir)
		if err != nil {
			err = fmt.Errorf("%w (%s imports that file)", err, imports.Place())
			entries = []clients.Entry{clients.Unreadable(path, p.Dir, err)}
		}
		all = append(all, entries...)
	}
	return all
}

// An Import is what a server keeps of the clients' entries that it was read from.
type Import struct {
	// Origins has each enabled entry that is this server, in the order of the imports.
	// An entry of the same name as one of the project's own servers is in ClientEntries instead.
	Origins []clients.Origin
	// Unreadable is set if the server only stands for a file that cannot be read.
	Unreadable bool
	// Everywhere is set if a client uses one of those entries in any folder.
	Everywhere bool

	client      string
	whyDisabled string
	keepsName   bool
	earlier     launch.Launch
}

// EarlierLaunch returns the launch as the first release read it, if that is not how
// it is read now. That release passed on as text some variables that are now filled in.
func (s *Server) EarlierLaunch() (launch.Launch, bool) {
	wasRead := s.earlier.Command != nil || s.earlier.URL != ""
	return s.earlier, wasRead && !reflect.DeepEqual(s.earlier, s.Launch)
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
			Import: Import{
				Unreadable:  entry.Unreadable,
				Everywhere:  entry.Everywhere && !entry.Disabled,
				client:      entry.Client,
				whyDisabled: entry.WhyDisabled,
				keepsName:   entry.KeepsName,
				earlier:     entry.Earlier,
			},
		}
		if !entry.Disabled && !entry.Unreadable {
			s.Origins = []clients.Origin{entry.Origin}
		}
		if entry.Guard != nil && (!entry.Guard.HasLaunch || entry.Guard.Wrapped) {
			s.guardedName = entry.Guard.Name()
		}
		if p.isProtected(entry) {
			s.protectedName = entry.Guard.Name()
		}
		// Whatever such an entry runs, it must not pass in silence for the guarded server.
		if s.guardedName != "" && entry.Guard.Wrapped {
			s.Problem = "it runs another program, and only passes ssx guard " + s.guardedName + " to that"
			s.guardedName = ""
		}
		servers = append(servers, s)
		p.imported = append(p.imported, importedEntry{Entry: entry, server: s})
	}
	return servers
}

// merge returns the project's servers, sorted by name. One of the project's own
// wins over imported ones. Imported servers that share a name and differ are
// renamed, from the second on, to NAME@CLIENT. Protected entries have the first choice.
func merge(own, imported []*Server) []*Server {
	byName := map[string]*Server{}
	for _, s := range own {
		byName[s.Name] = s
	}
	isNamed := claimNames(imported, byName)
	afterUnreadable := false
	for _, s := range imported {
		if isNamed[s] {
			continue
		}
		afterUnreadable = afterUnreadable || s.Unreadable
		if s.guardedName != "" {
			if guarded := byName[s.guardedName]; guarded != nil && guarded.Own {
				continue
			}
			s.Problem = fmt.Sprintf(
				"it runs ssx guard %[1]s; move that server's launch to servers.%[1]s in ssx.yaml", s.guardedName)
		}
		// The file that cannot be read may hold the plain name, and that name's pin is not this server's.
		if afterUnreadable && byName[s.Name] == nil && s.isPinnedAs(s.Name+"@"+s.client) {
			s.Name += "@" + s.client
		}
		s.Name = chooseName(s, byName)
		byName[s.Name] = join(byName[s.Name], s)
	}
	var servers []*Server
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		servers = append(servers, byName[name])
	}
	return servers
}

// join returns the server that has a name, once an imported one shares it with its holder.
func join(holder, s *Server) *Server {
	switch {
	case holder == nil:
		return s
	case holder.Own, s.Disabled && holder.keepsName:
		return holder
	case holder.Disabled:
		return s
	}
	holder.Origins = append(holder.Origins, s.Origins...)
	holder.Everywhere = holder.Everywhere || s.Everywhere
	holder.WantsSandbox = holder.WantsSandbox || (s.WantsSandbox && !s.Disabled)
	return holder
}

// isPinnedAs reports whether the project has a manifest under a name.
func (s *Server) isPinnedAs(name string) bool {
	_, err := os.Lstat(s.project.manifestFile(name))
	return err == nil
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
	if holder.givesWay() || s.givesWay() {
		return true
	}
	// The values count here: with another token, the same command may offer other tools.
	sameValues := maps.Equal(holder.Env, s.Env) && maps.Equal(holder.Headers, s.Headers)
	return sameValues && isSameServer(holder, s)
}

// isSameServer compares all but the values that a digest leaves out.
func isSameServer(a, b *Server) bool {
	if a == b {
		return true // That spares two digests, each of which may read a file.
	}
	// An unreadable env file is reported when the server is used.
	first, _ := a.Digest()
	second, _ := b.Digest()
	return first == second && a.Problem == b.Problem
}

// givesWay reports whether a server leaves its name to another.
func (s *Server) givesWay() bool {
	return s.Disabled && !s.keepsName
}

// UnreadableImports returns the servers that stand for files which cannot be read.
func (p *Project) UnreadableImports() []*Server {
	var unreadable []*Server
	for _, s := range p.Servers {
		if s.Unreadable {
			unreadable = append(unreadable, s)
		}
	}
	return unreadable
}
