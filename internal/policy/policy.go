// Package policy holds tools to their definitions, and decides who may use them.
package policy

import (
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Policy is a set of definitions. An empty one restricts nothing.
type Policy []*formats.Definition

// Stored returns the policy that a manifest holds, given its file's name and content.
func Stored(m *manifest.Manifest, file string, data []byte) (p Policy) {
	if m == nil || len(m.Release().Policy) == 0 {
		return nil
	}
	tools := map[string]bool{}
	for _, tool := range m.Surface().Tools {
		tools[normal(tool.Name())] = true
	}
	whole := document.InJSON(file, data, nil)
	for i, definition := range m.Release().Policy {
		doc := whole.Get(pointer.Index("/ssx/policy", i))
		doc.Value = map[string]any(definition)
		def := formats.NewDefinition(doc)
		def.StoredWith = tools
		p = append(p, def)
	}
	return p
}

// OrStored returns p if one was given, and else the manifest's own policy.
func (p Policy) OrStored(m *manifest.Manifest, file string, data []byte) Policy {
	if p != nil {
		return p
	}
	return Stored(m, file, data)
}

// Values returns the definitions as a manifest holds them.
func (p Policy) Values() (values []manifest.Definition) {
	for _, def := range p {
		values = append(values, def.Members())
	}
	return values
}

func (p Policy) has(format formats.Format) bool {
	return slices.ContainsFunc(p, func(def *formats.Definition) bool { return def.Format == format })
}

var notInID = lazy.Regexp(`[^a-z0-9._-]`)

func normal(name string) string {
	return notInID().ReplaceAllString(strings.ReplaceAll(strings.ToLower(name), ":", "."), "-")
}

// A binding is a tool with the definitions that name it.
type binding struct {
	tool        manifest.Definition
	definitions [2][]*formats.Definition // by format
	rival       *manifest.Definition     // another tool on the same id
}

// of returns the tool's definition in a format, if it has just one, and that is valid.
func (b *binding) of(format formats.Format) *formats.Definition {
	if list := b.definitions[format]; len(list) == 1 && list[0].Problems == nil {
		return list[0]
	}
	return nil
}

// bind returns a binding for each tool, and the definitions that name none.
func (p Policy) bind(s *manifest.Surface) (bindings []*binding, unused Policy) {
	byID := map[string][]*binding{}
	for _, tool := range s.Tools {
		b, id := &binding{tool: tool}, normal(tool.Name())
		if others := byID[id]; others != nil {
			b.rival, others[0].rival = &others[0].tool, &b.tool
		}
		bindings, byID[id] = append(bindings, b), append(byID[id], b)
	}
	server := normal(s.Server.Name) + "."
	for _, def := range p {
		id := normal(def.ID)
		names := []string{id, strings.TrimPrefix(id, "tool."), strings.TrimPrefix(id, server), strings.TrimPrefix(id, "tool."+server)}
		i := slices.IndexFunc(names, func(name string) bool { return byID[name] != nil })
		if i < 0 || def.ID == "" {
			unused = append(unused, def)
			continue
		}
		for _, b := range byID[names[i]] {
			b.definitions[def.Format] = append(b.definitions[def.Format], def)
		}
	}
	return bindings, unused
}

// rank places a word on one of ScopeRail's scales.
func rank(scale []string, word string) int { return slices.Index(scale, word) }

// dataClass returns the rank of a definition's most sensitive class, or -1.
func dataClass(def *formats.Definition) int {
	highest := -1
	for _, class := range def.Texts("/dataClasses") {
		highest = max(highest, rank(formats.DataClasses, class))
	}
	return highest
}

func missingFrom(have, wanted []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return slices.Contains(have, word) })
}

// Equal reports whether two policies hold the same definitions, in any order.
func (p Policy) Equal(other Policy) bool {
	return len(p) == len(other) && !slices.ContainsFunc(p, func(def *formats.Definition) bool {
		return !slices.ContainsFunc(other, func(o *formats.Definition) bool { return o.ID == def.ID && canon.Equal(o.Value, def.Value) })
	})
}
