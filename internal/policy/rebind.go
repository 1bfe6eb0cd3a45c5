package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/policy/formats"
)

// ForServer returns the policy of a server called published, for use where the
// same server is called name. Ids may start with the server's name, so those
// that would name another tool, or none, get an id without it. It returns p
// itself if no id has to change.
func (p Policy) ForServer(published, name string) Policy {
	tools := p.toolIDs(published)
	var rebound Policy
	for _, def := range p {
		before := resolve(def.ID, published, tools)
		after := resolve(def.ID, name, tools)
		switch {
		case before == after:
			rebound = append(rebound, def)
		case before == "":
			// It named no tool, and must not begin to, so it is left out.
		default:
			rebound = append(rebound, withIDFor(def, before, name, tools))
		}
	}
	if slices.Equal(rebound, p) {
		return p
	}
	return rebound
}

// toolIDs returns the tools that the policy was written for. A manifest lists
// them, which matters where a tool's own name starts like the server's. For a
// policy from files, the ids are all that is known.
func (p Policy) toolIDs(server string) map[string]bool {
	if len(p) > 0 && p[0].StoredWith != nil {
		return p[0].StoredWith
	}
	tools := map[string]bool{}
	for _, def := range p {
		id := strings.TrimPrefix(normal(def.ID), "tool.")
		tools[strings.TrimPrefix(id, normal(server)+".")] = true
	}
	return tools
}

// resolve returns the one of the tools that an id names, or "".
func resolve(id, server string, tools map[string]bool) string {
	id = normal(id)
	server = normal(server) + "."
	for _, prefix := range []string{"", "tool.", server, "tool." + server} {
		if tool, ok := strings.CutPrefix(id, prefix); ok && tools[tool] {
			return tool
		}
	}
	return ""
}

// withIDFor returns a copy of a definition under an id that names the tool.
func withIDFor(def *formats.Definition, tool, server string, tools map[string]bool) *formats.Definition {
	var renamed *formats.Definition
	for _, id := range []string{tool, "tool." + tool, normal(server) + "." + tool} {
		if resolve(id, server, tools) != tool {
			continue
		}
		members := maps.Clone(def.Members())
		members["id"] = id
		doc := def.Doc
		doc.Value = members
		renamed = formats.NewDefinition(doc)
		renamed.StoredWith = def.StoredWith
		if len(renamed.Problems) <= len(def.Problems) {
			break
		}
	}
	return renamed
}
