package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// strays finds the servers that a file holds outside its client's sections: at the
// top, as plugins have them, or under another client's key. In a file without any
// of those sections they are its servers. Beside one, the client ignores them.
func (s section) strays(sections []section) []section {
	search := straySearch{taken: map[string]bool{}}
	for _, own := range sections {
		if own.file.File == s.file.File && own.doc.Value != nil {
			search.taken[own.at] = true
		}
	}
	s.isStray = true
	s.isIgnored = len(search.taken) > 0
	isAllServers := isOnlyForServers(s.file.File)
	for _, part := range s.parts() {
		if isAllServers || mayHoldServers(part.name) {
			search.visit(s.into(part), part.name)
		}
	}
	// Continue also takes a file that is one server.
	if search.found == nil && isAllServers && looksLikeServer(s.doc) {
		return []section{s}
	}
	return search.found
}

type straySearch struct {
	// taken holds the pointers to the client's own sections.
	taken map[string]bool
	found []section
}

func (search *straySearch) visit(s section, name string) {
	// VS Code's inputs have commands too, but they are the editor's.
	if search.taken[s.at] || (name == "inputs" && s.doc.Members() == nil) {
		return
	}
	if looksLikeServer(s.doc) || looksLikeBrokenServer(s.doc) {
		search.found = append(search.found, s)
		return
	}
	for _, part := range s.parts() {
		search.visit(s.into(part), part.name)
	}
}

// looksLikeBrokenServer knows an entry whose command or URL is missing or misspelt.
func looksLikeBrokenServer(doc document.Doc) bool {
	transports := []string{"stdio", "http", "sse", "streamable-http"}
	return doc.Texts("/args") != nil || slices.Contains(transports, doc.Text("/type"))
}

// strayName is the name that a stray gives itself, or its key, or that of its file.
func (s section) strayName() string {
	keys := pointer.Keys(s.at)
	if len(keys) == 0 {
		name := filepath.Base(s.file.File)
		return cmp.Or(s.doc.Text("/name"), strings.TrimSuffix(name, filepath.Ext(name)))
	}
	key := keys[len(keys)-1]
	if strings.Trim(key, "0123456789") == "" {
		return cmp.Or(s.doc.Text("/name"), key)
	}
	return key
}

// mayHoldServers tells by the key of a setting whether it is about MCP.
func mayHoldServers(key string) bool {
	return strings.Contains(strings.ToLower(key), "mcp") || slices.Contains([]string{"servers", "context_servers"}, key)
}

// isOnlyForServers tells by its path whether a file holds no other settings.
func isOnlyForServers(path string) bool {
	name := filepath.Base(path)
	return mayHoldServers(strings.TrimSuffix(name, filepath.Ext(name))) || filepath.Base(filepath.Dir(path)) == "mcpServers"
}
