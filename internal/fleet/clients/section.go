package clients

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A section is a part of a config that lists servers.
type section struct {
	scope
	file parsedFile
	doc  document.Doc
	// at is the JSON Pointer to the section.
	at string
	// inOtherProject is set where the workspace is one that the file names.
	inOtherProject bool

	// isStray is set for one server that stands outside the client's sections,
	// and isIgnored if the client will not start it there.
	isStray   bool
	isIgnored bool

	// plugin is the id of the plugin or extension that brings the servers, or "".
	plugin string
	// defined are the variables that the client fills in, in the syntax of ssx.yaml.
	defined map[string]string
	// exported are those that it also gives to the server.
	exported map[string]string
}

// part returns the section at a pointer below this one.
func (s section) part(at string) section {
	s.doc = s.doc.Get(at)
	s.at += at
	return s
}

// check fails if servers of the section may have been lost.
func (s section) check() error {
	if s.isStray {
		return nil
	}
	if s.doc.IsScalar() {
		return fmt.Errorf("%s: expected an object with a member for each server", s.doc.Place())
	}
	return s.file.checkAbove(s.at)
}

// A namedDoc is a part of a config with the name that it goes by, and its JSON Pointer.
type namedDoc struct {
	name string
	at   string
	doc  document.Doc
}

// servers reads an object of servers, or a list in which each names itself.
func (s section) servers() []namedDoc {
	if s.isStray {
		return []namedDoc{{name: s.strayName(), at: s.at, doc: s.doc}}
	}
	var servers []namedDoc
	for _, part := range s.parts() {
		// Pasting a whole config into another one leaves a section inside a section.
		isSection := part.name == "servers" || part.name == "mcpServers"
		if isSection && !looksLikeServer(part.doc) && part.doc.Members() != nil {
			servers = append(servers, s.part(pointer.Join("", part.name)).servers()...)
		} else {
			servers = append(servers, part)
		}
	}
	return servers
}

// parts returns the members of an object, sorted by name, or the items of a list.
func (s section) parts() []namedDoc {
	var parts []namedDoc
	for _, name := range slices.Sorted(maps.Keys(s.doc.Members())) {
		step := pointer.Join("", name)
		parts = append(parts, namedDoc{name: name, at: s.at + step, doc: s.doc.Get(step)})
	}
	for i, item := range s.doc.Items() {
		name := cmp.Or(item.Text("/name"), item.Text("/uses"), fmt.Sprint("server-", i+1))
		parts = append(parts, namedDoc{name: name, at: pointer.Index(s.at, i), doc: item})
	}
	return parts
}

// into returns the section that one of the parts is.
func (s section) into(part namedDoc) section {
	s.doc = part.doc
	s.at = part.at
	return s
}

// pathValue writes a folder so that it holds in another checkout, and for another user.
func (s section) pathValue(dir string) string {
	path := launch.Portable(s.workspace, dir)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return "${userHome}/" + launch.Escape(rest)
	}
	if path == "." {
		return "${workspaceFolder}"
	}
	if filepath.IsAbs(path) {
		return launch.Escape(path)
	}
	return "${workspaceFolder}/" + launch.Escape(path)
}
