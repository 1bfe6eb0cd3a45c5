package config

import (
	"fmt"
	"os"
	"slices"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// NotImported is [Find] for the client configs that the project lacks. It also
// takes the user's own if the project imports one of those.
func (p *Project) NotImported(includeUser bool) (found []Found, unreadable []error) {
	includeUser = includeUser || slices.ContainsFunc(p.importPaths, func(path string) bool {
		return clients.IsUsersOwn(path, p.Dir)
	})
	files := slices.DeleteFunc(clients.Locate(p.Dir, includeUser), func(file clients.File) bool {
		return p.imports(file.Path)
	})
	return p.readMore(files)
}

// imports also knows a file under another name.
func (p *Project) imports(path string) bool {
	info, statErr := os.Stat(path)
	return slices.ContainsFunc(p.importPaths, func(imported string) bool {
		other, err := os.Stat(imported)
		if statErr != nil || err != nil {
			return launch.Portable(p.Dir, imported) == launch.Portable(p.Dir, path)
		}
		return os.SameFile(info, other)
	})
}

// An Unwatched is a client config whose servers nobody checks.
type Unwatched struct {
	// Path names the file as ssx.yaml would import it.
	Path    string
	Message string
}

// Unwatched returns the client configs that have enabled servers and are not imported.
// A project that imports nothing is not about its clients, and has none.
func (p *Project) Unwatched() []Unwatched {
	if len(p.importPaths) == 0 {
		return nil
	}
	// A file that cannot be read has no servers for its client either, and init has told of it.
	found, _ := p.NotImported(false)
	var unwatched []Unwatched
	for _, file := range found {
		if slices.ContainsFunc(file.Servers, func(s *Server) bool { return !s.Disabled }) {
			message := fmt.Sprintf("this config of %s has servers, and is not imported; ssx init --update adds it", file.Client)
			unwatched = append(unwatched, Unwatched{Path: file.Path, Message: message})
		}
	}
	return unwatched
}
