package policy

import (
	"strings"

	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// toID returns the form in which ids and the names of tools are compared.
func toID(name string) string {
	return formats.DashedName(strings.ReplaceAll(strings.ToLower(name), ":", "."))
}

// toolIDs is the set of a server's tools, each by the id of its name.
type toolIDs map[string]bool

func idsOf(tools []manifest.Definition) toolIDs {
	ids := make(toolIDs, len(tools))
	for _, tool := range tools {
		ids[toID(tool.Name())] = true
	}
	return ids
}

// resolve returns the tool that a definition's id names. The id may start with
// "tool." or with the server's name, but a tool with exactly that id comes first.
func (tools toolIDs) resolve(id, server string) (tool string, found bool) {
	if id == "" {
		return "", false
	}
	id = toID(id)
	server = toID(server) + "."
	for _, prefix := range []string{"", "tool.", server, "tool." + server} {
		rest, hasPrefix := strings.CutPrefix(id, prefix)
		if hasPrefix && tools[rest] {
			return rest, true
		}
	}
	return "", false
}

// A binding is a tool with the definitions that name it.
type binding struct {
	tool        manifest.Definition
	definitions Policy
	// rival is another tool with the same id, or nil.
	rival manifest.Definition
}

// all returns the tool's definitions in a format. More than one is a violation.
func (b *binding) all(format *formats.Format) (found Policy) {
	for _, def := range b.definitions {
		if def.Format == format {
			found = append(found, def)
		}
	}
	return found
}

// usable returns the tool's definition in a format, if it has just one and that is valid.
func (b *binding) usable(format *formats.Format) *definition {
	found := b.all(format)
	if len(found) != 1 || !found[0].Valid() {
		return nil
	}
	return found[0]
}

// bind returns a binding for each tool, in the tools' order, and the definitions that name none.
func (p Policy) bind(s *manifest.Surface) (bindings []*binding, unused Policy) {
	byID := map[string][]*binding{}
	for _, tool := range s.Tools {
		b := &binding{tool: tool}
		id := toID(tool.Name())
		if others := byID[id]; len(others) > 0 {
			b.rival = others[0].tool
			others[0].rival = tool
		}
		bindings = append(bindings, b)
		byID[id] = append(byID[id], b)
	}
	tools := idsOf(s.Tools)
	for _, def := range p {
		id, found := tools.resolve(def.ID.Value, s.Server.Name)
		if !found {
			unused = append(unused, def)
			continue
		}
		for _, b := range byID[id] {
			b.definitions = append(b.definitions, def)
		}
	}
	return bindings, unused
}
