// Package config reads ssx.yaml, with the client configs that it imports, into a
// project of named servers. It also writes a first ssx.yaml. It runs nothing.
package config

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// DefaultFile is the project's file where no other is named.
const DefaultFile = "ssx.yaml"

// DefaultManifests is the folder of the pins, beside the project's file, unless that names another.
const DefaultManifests = "manifests"

// A Project is a set of servers, with where their manifests are and whom to alert.
type Project struct {
	// File is the path that was loaded, and Dir is its folder.
	File string
	Dir  string
	// Trust holds public keys and the paths of trust lists.
	Trust []string
	// Threshold is how many trusted keys must sign a pin. It is 0 where ssx.yaml gives none.
	Threshold int
	// Manifests is the folder that has a manifest for each server.
	Manifests string
	// Servers are sorted by name.
	Servers  []*Server
	Channels []Channel

	// content is what File held when it was read.
	content       []byte
	importPaths   []string
	imported      []importedEntry
	guardSettings *GuardSettings
}

// A Channel is where alerts go.
type Channel struct {
	Kind string
	// Target is a URL or the words of a command, unexpanded.
	Target []string
	Place  string
}

// Select returns the named servers, or with no names all that are not disabled.
func (p *Project) Select(names []string) ([]*Server, error) {
	var enabled []string
	var selected []*Server
	for _, s := range p.Servers {
		if s.Disabled {
			continue
		}
		enabled = append(enabled, s.Name)
		if len(names) == 0 || slices.Contains(names, s.Name) {
			selected = append(selected, s)
		}
	}
	if len(enabled) == 0 {
		return nil, errors.New("there are no servers; add some under servers or import in ssx.yaml")
	}
	for _, name := range names {
		if !slices.Contains(enabled, name) {
			if unreadable := p.UnreadableImports(); unreadable != nil {
				return nil, fmt.Errorf("there is no enabled server %q, unless it is in %s", name, unreadable[0].Problem)
			}
			return nil, fmt.Errorf("there is no enabled server %q; ssx init lists those of your clients", name)
		}
	}
	return selected, nil
}

// Inherits returns which of ssx's own variables the project's servers get.
func (p *Project) Inherits() func(name string) bool {
	var launches []launch.Launch
	for _, s := range p.Servers {
		launches = append(launches, s.Launch)
	}
	return launch.Inherits(launches)
}

// Expand fills in the variables of a channel's target.
func (p *Project) Expand(words []string) ([]string, error) {
	return launch.Expand(p.Dir, words)
}

// resolve returns where a path in ssx.yaml leads.
func (p *Project) resolve(path string) string {
	return launch.Resolve(p.Dir, path)
}
