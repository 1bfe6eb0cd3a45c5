package suspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/manifest"
)

// A Project knows the tools of servers that stand together. It is safe for concurrent use.
type Project struct {
	owners map[string]owner // by the tool's name in lower case
}

// An owner is the first server that has a tool of some name.
type owner struct {
	server string
	// isOrdinary is true of a name such as "search", which honest text uses as a word.
	isOrdinary bool
}

// NewProject indexes the tools of surfaces, which are keyed by their servers' names.
func NewProject(surfaces map[string]*manifest.Surface) *Project {
	owners := map[string]owner{}
	for _, server := range slices.Sorted(maps.Keys(surfaces)) {
		for _, tool := range surfaces[server].Tools {
			name := strings.ToLower(tool.Name())
			if _, isTaken := owners[name]; !isTaken {
				owners[name] = owner{server: server, isOrdinary: len(nameParts(tool.Name())) < 2}
			}
		}
	}
	return &Project{owners: owners}
}

// has reports whether a word names a tool of the project. An ordinary word does only if the text calls it a tool.
func (p *Project) has(name string, isCalledTool bool) bool {
	if p == nil {
		return false
	}
	found, exists := p.owners[strings.ToLower(name)]
	return exists && (isCalledTool || !found.isOrdinary)
}

// In is like [Server.In] for orders about the tools of the project's other servers.
// It leaves out the sentences that [Server.In] reports.
func (p *Project) In(server *Server, v any, tool map[string]any) []Spot {
	r := newReader(newScope(server, tool, p), compiled().together)
	defer r.release()
	spots := r.spotsIn(v)
	if len(spots) == 0 {
		return nil
	}
	type place struct{ path, sentence string }
	reported := map[place]bool{}
	for _, spot := range server.In(v, tool) {
		for _, c := range spot.clues {
			reported[place{path: spot.Path, sentence: c.sentence}] = true
		}
	}
	return without(spots, func(spot Spot, c clue) bool {
		return reported[place{path: spot.Path, sentence: c.sentence}]
	})
}

// describe names the first tool of another server among the words, and that server.
func (p *Project) describe(words []word) string {
	i := slices.IndexFunc(words, func(w word) bool { return w.marks&markForeign != 0 })
	if i < 0 {
		return ""
	}
	name := words[i].spelling
	return fmt.Sprintf(" (%.80s, of %.80s)", name, p.owners[strings.ToLower(name)].server)
}
