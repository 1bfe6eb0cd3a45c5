// Package policy holds tools to their definitions, and decides who may use them.
package policy

import (
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Policy is a set of definitions. An empty one restricts nothing.
type Policy []*definition

// A definition is the policy for one tool, and where it came from.
type definition struct {
	*formats.Definition
	// storedWith is the surface of the manifest that holds the definition. It is
	// nil for one from a policy file.
	storedWith *manifest.Surface
}

// fromDocuments returns the definitions among a file's documents, and the other documents.
func fromDocuments(docs []document.Doc) (p Policy, others []document.Doc) {
	definitions, others := formats.Definitions(docs)
	for _, def := range definitions {
		p = append(p, &definition{Definition: def})
	}
	return p, others
}

// Stored returns the policy that a manifest holds. The file's name and content
// give findings their lines.
func Stored(m *manifest.Manifest, file string, data []byte) Policy {
	if m == nil {
		return nil
	}
	var p Policy
	whole := document.InJSON(file, data, nil)
	for i, members := range m.Release().Policy {
		doc := whole.Get(pointer.Index("/ssx/policy", i))
		doc.Value = map[string]any(members)
		p = append(p, &definition{Definition: formats.NewDefinition(doc), storedWith: m.Surface()})
	}
	return p
}

// Or returns p if one was given, and else the stored policy.
func (p Policy) Or(stored Policy) Policy {
	if p != nil {
		return p
	}
	return stored
}

// Values returns the definitions as they were written, for a manifest to hold.
func (p Policy) Values() (values []manifest.Definition) {
	for _, def := range p {
		values = append(values, def.Source.Members())
	}
	return values
}

// Equal reports whether two policies hold the same definitions, in any order.
func (p Policy) Equal(other Policy) bool {
	return len(p) == len(other) && p.holdsAll(other) && other.holdsAll(p)
}

// holdsAll reports whether each of the other's definitions is also in p.
func (p Policy) holdsAll(other Policy) bool {
	byID := map[string][]any{}
	for _, def := range p {
		byID[def.ID.Value] = append(byID[def.ID.Value], def.Source.Value)
	}
	for _, def := range other {
		isSame := func(source any) bool { return canon.Equal(source, def.Source.Value) }
		if !slices.ContainsFunc(byID[def.ID.Value], isSame) {
			return false
		}
	}
	return true
}

// without returns the words that are not among the excluded ones.
func without(words, excluded []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(excluded, word) })
}
