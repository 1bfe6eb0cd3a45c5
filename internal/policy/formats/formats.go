// Package formats reads the four policy formats. ScopeRail definitions and tool
// specs each give the [Terms] for one tool. A toolmodel record describes a tool,
// and a TokenX agent policy describes a caller.
package formats

import (
	"github.com/ssx-mcp/ssx/internal/document"
)

// A Format is one way to write the policy for a tool. A tool may have one
// definition in each.
type Format struct {
	// Name is what messages call a definition in this format.
	Name string
	// CoversAll says that every tool needs such a definition once any has one.
	CoversAll bool

	// likeness says how much a document looks like this format, or 0 for not at all.
	likeness func(document.Doc) int
	shape    document.Shape
	read     func(document.Doc) Terms
	// tool returns the MCP tool that a definition describes. It is nil for a
	// format that cannot stand in for a server.
	tool func(document.Doc) map[string]any
}

// All has a row for each format. If a document looks as much like two of them,
// the later one gets it.
var All = []*Format{ScopeRail, Spec}

// The likeness of a document to a format. Recognition leans toward a definition,
// because one that is taken for something else would restrict nothing.
const (
	// unlike is for a document that is not in the format.
	unlike = iota
	// possible is for a document that has no more than an id.
	possible
	// probable is the least for one with telling members. Each may add one to it.
	probable
)

// formatOf returns the format that a document is meant to be in, or nil.
func formatOf(doc document.Doc) *Format {
	var best *Format
	highest := possible
	for _, format := range All {
		if likeness := format.likeness(doc); likeness >= highest {
			best = format
			highest = likeness
		}
	}
	return best
}

// countMembers returns how many of the names a document has as members.
func countMembers(doc document.Doc, names ...string) int {
	count := 0
	for _, name := range names {
		if _, ok := doc.Members()[name]; ok {
			count++
		}
	}
	return count
}

// A Definition is the policy for one tool, in one format.
type Definition struct {
	Terms
	Format *Format
	// Source is the document as it was written. It is what a manifest stores.
	Source document.Doc
	// Problems are the ways in which Source is invalid. If there are any, no term can be relied on.
	Problems []document.Problem
}

// Valid reports whether the definition has the shape that its format asks for.
func (def *Definition) Valid() bool { return len(def.Problems) == 0 }

// Part returns the part of the source that states a term, which knows its line.
func (def *Definition) Part(m Member) document.Doc { return def.Source.Get(m.Pointer) }

// NewDefinition reads a document that is meant as a definition. One in no known
// format becomes an invalid tool spec, so that it is reported.
func NewDefinition(doc document.Doc) *Definition {
	format := formatOf(doc)
	if format == nil {
		format = Spec
	}
	return &Definition{Terms: format.read(doc), Format: format, Source: doc, Problems: doc.Check(format.shape)}
}

// Definitions returns those in a file's documents, and the documents that are
// something else.
func Definitions(docs []document.Doc) (definitions []*Definition, others []document.Doc) {
	for _, doc := range flatten(docs) {
		if formatOf(doc) != nil {
			definitions = append(definitions, NewDefinition(doc))
		} else {
			others = append(others, doc)
		}
	}
	return definitions, others
}

// flatten replaces each list of documents by its items.
func flatten(docs []document.Doc) (flat []document.Doc) {
	for _, doc := range docs {
		flat = append(flat, itemsOf(doc)...)
	}
	return flat
}

// itemsOf returns the items of a list, which may be bare or under tools or
// definitions. Any other document is its own only item.
func itemsOf(doc document.Doc) []document.Doc {
	members := doc.Members()
	if members["inputs"] != nil || members["inputSchema"] != nil {
		return []document.Doc{doc}
	}
	for _, list := range []document.Doc{doc, doc.Get("/tools"), doc.Get("/definitions")} {
		if _, ok := list.Value.([]any); ok {
			return list.Items()
		}
	}
	return []document.Doc{doc}
}
