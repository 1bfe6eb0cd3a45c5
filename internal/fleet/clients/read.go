package clients

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// Read returns every entry of a client's config, usable or not. The project's
// folder is the workspace of the entries that have none of their own.
func Read(path, projectDir string) ([]Entry, error) {
	config, err := parseFile(path)
	if err != nil {
		return nil, err
	}
	c, fileScope := identify(path, projectDir)
	var entries []Entry
	for _, s := range sectionsOf(config.Doc, c, fileScope) {
		if s.doc.IsScalar() {
			return nil, fmt.Errorf("%s: expected an object with a member for each server", s.doc.Place())
		}
		for _, server := range serversIn(s.doc) {
			entry := Entry{
				Name:       server.name,
				Place:      config.placeOf(server),
				Client:     c.name,
				Everywhere: s.everywhere,
			}
			entry.Launch.Workspace = s.workspace
			entry.Launch.ProjectDir = projectDir
			entry.read(server.doc, c.dialect)
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// A section is a part of a config that lists servers.
type section struct {
	scope
	doc document.Doc
}

// sectionsOf returns each place where the client may list servers, even if it is empty.
func sectionsOf(config document.Doc, c client, fileScope scope) []section {
	var sections []section
	for _, at := range c.sections {
		sections = append(sections, section{scope: fileScope, doc: config.Get(at)})
	}
	// Claude Code keeps the servers of each project in the user's file, by folder.
	for _, project := range membersOf(config.Get("/projects")) {
		sections = append(sections, section{
			scope: scope{workspace: project.name},
			doc:   project.doc.Get("/mcpServers"),
		})
	}
	return sections
}

// A namedDoc is a part of a config with the name that it goes by.
type namedDoc struct {
	name string
	doc  document.Doc
}

// serversIn reads an object of servers, or a list in which each names itself.
func serversIn(section document.Doc) []namedDoc {
	servers := membersOf(section)
	for i, item := range section.Items() {
		name := cmp.Or(item.Text("/name"), item.Text("/uses"), fmt.Sprint("server-", i+1))
		servers = append(servers, namedDoc{name: name, doc: item})
	}
	return servers
}

// membersOf returns the members of an object, sorted by name.
func membersOf(object document.Doc) []namedDoc {
	var members []namedDoc
	for _, name := range slices.Sorted(maps.Keys(object.Members())) {
		members = append(members, namedDoc{name: name, doc: object.Get(pointer.Join("", name))})
	}
	return members
}
