package clients

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// Read returns every entry of a client's config, usable or not. The project's
// folder is the workspace of the entries that have none of their own.
func Read(path, projectDir string) ([]Entry, error) {
	data, err := document.Content(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, projectDir)
}

// Parse is [Read] for a file with the given content.
func Parse(path string, data []byte, projectDir string) ([]Entry, error) {
	file, err := parseContent(path, data)
	if err != nil {
		return nil, err
	}
	r := &reader{path: path, projectDir: projectDir, settingsByPath: map[string]document.Doc{path: file.Doc}}
	var fileScope scope
	r.client, fileScope = identify(table, path, projectDir)
	r.earlierClient, r.earlierScope = identify(withoutRecent(table), path, projectDir)

	sections := r.sectionsOf(section{scope: fileScope, file: file, doc: file.Doc})
	for _, s := range sections {
		err := s.check()
		if err != nil && s.file.File == path {
			return nil, err
		}
		if err != nil {
			r.noteUnreadable(s.file.File, err)
			continue
		}
		for _, server := range s.servers() {
			r.entries = append(r.entries, r.entry(s, server))
		}
	}
	return r.entries, nil
}

// Unreadable returns an entry that stands for all those of a file that cannot be read.
func Unreadable(path, projectDir string, err error) Entry {
	return Entry{
		Origin:     Origin{File: path},
		Name:       launch.Portable(projectDir, path),
		Place:      path,
		Problem:    err.Error(),
		Unreadable: true,
	}
}

// A reader collects the entries of one imported file, and of the files that it leads to.
type reader struct {
	path       string
	client     client
	projectDir string
	// These two are what the first release took the file for.
	earlierClient client
	earlierScope  scope

	entries        []Entry
	settingsByPath map[string]document.Doc
}

func withoutRecent(clients []client) []client {
	return slices.DeleteFunc(slices.Clone(clients), func(c client) bool { return c.isRecent })
}

// sectionsOf returns each place where a file may list servers, even if it is empty.
func (r *reader) sectionsOf(whole section) []section {
	var sections []section
	for _, at := range r.client.sections {
		sections = append(sections, whole.part(at))
	}
	if r.client.moreSections != nil {
		sections = append(sections, r.client.moreSections(r, whole)...)
	}
	return append(sections, whole.strays(sections)...)
}

func (r *reader) entry(s section, server namedDoc) Entry {
	entry := Entry{
		Origin:     Origin{Client: r.client.name, File: s.file.File, Pointer: server.at},
		Name:       server.name,
		Place:      s.file.placeOf(server),
		Everywhere: s.everywhere,
		Keeper:     r.client.keeper,
		Members:    server.doc,
		Launch:     launch.Launch{Workspace: s.workspace, ProjectDir: r.projectDir},
	}
	entry.Earlier = r.earlierReading(entry, s, server)
	entry.read(server.doc, translator{dialect: r.client.dialect, extras: r.client.extras, section: s})
	entry.Problem = cmp.Or(s.file.ambiguityWithin(server.at), entry.Problem)
	if entry.Disabled {
		return entry
	}
	if s.isIgnored {
		entry.Disabled = true
		entry.WhyDisabled = fmt.Sprintf("its client reads no server at %s", server.at)
	} else if why := r.whyOff(s, server.name); why != "" {
		entry.Disabled = true
		entry.WhyDisabled = why
		entry.KeepsName = true
	}
	return entry
}

// earlierReading reads an entry as the first release did, which knew fewer clients and variables.
func (r *reader) earlierReading(entry Entry, s section, server namedDoc) launch.Launch {
	if s.file.File != r.path {
		return launch.Launch{} // That release followed no file to another.
	}
	if r.client.isRecent {
		entry.Launch.Workspace = r.earlierScope.workspace
	}
	entry.read(server.doc, translator{dialect: r.earlierClient.dialect})
	return entry.Upstream
}

// whyOff says what outside an entry keeps its client from starting it in its workspace, or returns "".
func (r *reader) whyOff(s section, server string) string {
	if s.inOtherProject && !mayExist(s.workspace) {
		return "the folder of its project is gone"
	}
	if r.client.disabledBy == nil {
		return ""
	}
	if file := r.client.disabledBy(r, s, server); file != "" {
		return "it is disabled in " + launch.Portable(r.projectDir, file)
	}
	return ""
}

// follow reads a file that the imported one leads to. If that fails, an entry says so.
func (r *reader) follow(path string, from section) (section, bool) {
	file, err := parseFile(path)
	if err != nil {
		r.noteUnreadable(path, err)
		return section{}, false
	}
	from.file = file
	from.doc = file.Doc
	from.at = ""
	return from, true
}

func (r *reader) noteUnreadable(path string, err error) {
	r.entries = append(r.entries, Unreadable(path, r.projectDir, err))
}

// settings returns a file that may turn servers off. One that cannot be read
// turns none off, so that they are still watched.
func (r *reader) settings(path string) document.Doc {
	doc, ok := r.settingsByPath[path]
	if !ok {
		file, _ := parseFile(path)
		doc = file.Doc
		r.settingsByPath[path] = doc
	}
	return doc
}

// firstListing returns the first of some files whose list at a pointer has a name, or "".
func (r *reader) firstListing(files []string, at, name string) string {
	for _, file := range files {
		if slices.Contains(r.settings(file).Texts(at), name) {
			return file
		}
	}
	return ""
}
