package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// ErrNoServers is the error of [Create] when there is nothing to import.
var ErrNoServers = errors.New("no client config has a server")

// A Found is a client's config that has servers.
type Found struct {
	Client string
	// Path names the file as ssx.yaml imports it.
	Path    string
	Servers []*Server
}

// Find reads the client configs in a project's folder and, if asked, the user's own.
// Beside those that have servers, it returns an error for each that cannot be read.
func Find(dir string, includeUser bool) (found []Found, unreadable []error) {
	empty := &Project{File: filepath.Join(dir, DefaultFile), Dir: dir, Manifests: filepath.Join(dir, DefaultManifests)}
	return empty.readMore(clients.Locate(dir, includeUser))
}

// readMore reads configs as the project would if it imported them too. It leaves the project as it is.
func (p *Project) readMore(files []clients.File) (found []Found, unreadable []error) {
	dir := p.Dir
	trial := &Project{File: p.File, Dir: dir, Manifests: p.Manifests}
	var added []*Server
	seen := map[string]bool{}
	for _, file := range files {
		// In the user's home, a project's config and the user's can be one file.
		path := launch.Portable(dir, file.Path)
		if seen[path] {
			continue
		}
		seen[path] = true
		entries, err := clients.Read(file.Path, dir)
		if err != nil {
			unreadable = append(unreadable, err)
			continue
		}
		if servers := trial.importedServers(entries); servers != nil {
			found = append(found, Found{Client: file.Client, Path: path, Servers: servers})
			added = append(added, servers...)
		}
	}
	// Each round of watch asks, and nearly always there is nothing to name.
	if len(added) == 0 {
		return nil, unreadable
	}
	var imported []*Server
	for _, entry := range p.imported {
		imported = append(imported, trial.importedServers([]clients.Entry{entry.Entry})...)
	}
	own := slices.DeleteFunc(slices.Clone(p.Servers), func(s *Server) bool { return !s.Own })
	merge(own, slices.Concat(imported, added)) // This gives the servers the names that they will have in the project.
	return found, unreadable
}

const projectTemplate = `# Client configs, which are read again on every run.
%s
# Servers of your own. One of these wins over an imported one of the same name.
# servers:
#   tickets: {url: "https://mcp.example.com/mcp", headers: {Authorization: "Bearer ${TOKEN}"}}

# Where ssx watch sends alerts.
# alerts:
#   - slack: ${SLACK_WEBHOOK_URL}
`

// Create writes a project's file that imports the configs that [Find] found in
// its folder. It copies nothing out of them, and never overwrites.
func Create(path string, found []Found) error {
	if len(found) == 0 {
		return ErrNoServers
	}
	var paths []any
	for _, f := range found {
		paths = append(paths, f.Path)
	}
	imports := document.YAML("import", paths)
	err := atomicfile.Create(path, fmt.Appendf(nil, projectTemplate, imports), 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is left as it is. To use all of these, it needs:\n%s\nssx init --update adds what it lacks",
			path, strings.TrimSpace(imports))
	}
	return err
}
