package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// ForServer returns the policy of a server called published, for use where the
// same server is called name. An id may start with the server's name, so a
// definition that would lose its tool gets another id. It returns p itself if
// nothing has to change.
func (p Policy) ForServer(published, name string) Policy {
	tools := p.writtenFor(published)
	var rebound Policy
	for _, def := range p {
		before, wasBound := tools.resolve(def.ID.Value, published)
		after, isBound := tools.resolve(def.ID.Value, name)
		switch {
		case before == after && wasBound == isBound:
			rebound = append(rebound, def)
		case wasBound:
			rebound = append(rebound, def.boundTo(before, name, tools))
		default:
			// It named no tool and must not begin to, so it is left out.
		}
	}
	if slices.Equal(rebound, p) {
		return p
	}
	return rebound
}

// Renamed returns a manifest's policy for a later surface, in which each definition has
// followed its tool. formerNames maps each renamed tool to the name that it had.
func (p Policy) Renamed(s *manifest.Surface, formerNames map[string]string) Policy {
	if len(formerNames) == 0 {
		return p
	}
	newIDs := map[string]string{}
	for name, former := range formerNames {
		newIDs[toID(former)] = toID(name)
	}
	before := p.writtenFor(s.Server.Name)
	after := idsOf(s.Tools)
	var renamed Policy
	for _, def := range p {
		tool, wasBound := before.resolve(def.ID.Value, s.Server.Name)
		if id, isRenamed := newIDs[tool]; wasBound && isRenamed && id != tool {
			def = def.boundTo(id, s.Server.Name, after)
		}
		renamed = append(renamed, def)
	}
	return renamed
}

// FilledFrom returns p, with the other's definitions for the tools that p has none of that format for.
func (p Policy) FilledFrom(other Policy, s *manifest.Surface) Policy {
	filled := slices.Clone(p)
	own, _ := p.bind(s)
	others, _ := other.bind(s)
	for i := range others {
		for _, def := range others[i].definitions {
			if len(own[i].all(def.Format)) == 0 {
				filled = append(filled, def)
			}
		}
	}
	return filled
}

// writtenFor returns the tools that the policy was written for. A manifest lists
// them, which matters where a tool's own name starts with the server's. For a
// policy from files, the ids are all that is known.
func (p Policy) writtenFor(server string) toolIDs {
	if len(p) > 0 && p[0].storedWith != nil {
		return idsOf(p[0].storedWith.Tools)
	}
	tools := toolIDs{}
	for _, def := range p {
		tools[bareID(def.ID.Value, server)] = true
	}
	return tools
}

// bareID returns an id without the prefixes that it may have.
func bareID(id, server string) string {
	id = strings.TrimPrefix(toID(id), "tool.")
	return strings.TrimPrefix(id, toID(server)+".")
}

// boundTo returns a copy of the definition that names the tool. The tool's bare
// id is best, but a format may refuse it, as ScopeRail does a short one.
func (def *definition) boundTo(tool, server string, tools toolIDs) *definition {
	for _, id := range []string{tool, "tool." + tool, toID(server) + "." + tool} {
		named, _ := tools.resolve(id, server)
		candidate := def.withID(id)
		if named == tool && candidate.Valid() {
			return candidate
		}
	}
	// An invalid definition must stay with its tool, which it makes ineligible.
	return def.withID(tool)
}

// withID reads the definition again under another id, and leaves the original as it is.
func (def *definition) withID(id string) *definition {
	members := maps.Clone(def.Source.Members())
	members[def.ID.Name()] = id
	source := def.Source
	source.Value = members
	return &definition{Definition: formats.NewDefinition(source), storedWith: def.storedWith}
}
