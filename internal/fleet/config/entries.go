package config

import "github.com/ssx-mcp/ssx/internal/fleet/clients"

// An importedEntry is a client's entry, with the server that was made of it.
// That server has the name that the entry ended up with in the project.
type importedEntry struct {
	clients.Entry
	server *Server
}

// EntriesByServer returns the enabled entries of all clients, under the name of the server that
// each stands for. Unlike [Server.ClientEntries], it also has those of imported servers.
func (p *Project) EntriesByServer() map[string][]ClientEntry {
	servers := map[string]*Server{}
	for _, s := range p.Servers {
		servers[s.Name] = s
	}
	entries := map[string][]ClientEntry{}
	for _, entry := range p.imported {
		if entry.Disabled || entry.Client == "" {
			continue
		}
		name := entry.server.Name
		if s := servers[name]; s != nil {
			entries[name] = append(entries[name], s.compare(entry.Entry))
		}
		// An entry may guard one of the project's own servers under another name.
		if s := servers[entry.server.guardedName]; s != nil && s.Own && s.Name != name {
			entries[s.Name] = append(entries[s.Name], s.compare(entry.Entry))
		}
	}
	return entries
}

// An Entry is a client's entry as it is written, with the name of the server that it stands for.
type Entry struct {
	clients.Entry
	Server string
}

// Entries returns those of all imported files, in the order of the imports. Disabled ones are among them.
func (p *Project) Entries() []Entry {
	var entries []Entry
	for _, entry := range p.imported {
		entries = append(entries, Entry{Entry: entry.Entry, Server: entry.server.Name})
	}
	return entries
}

// EntriesOf returns those that stand for one server.
func (p *Project) EntriesOf(server string) []Entry {
	var entries []Entry
	for _, entry := range p.imported {
		if entry.server.Name == server {
			entries = append(entries, Entry{Entry: entry.Entry, Server: server})
		}
	}
	return entries
}
