// Package formats reads ScopeRail definitions, YAML tool specs, toolmodel
// records and TokenX agent policies.
package formats

import (
	"encoding/json"
	"slices"

	"github.com/ssx-mcp/ssx/internal/document"
)

// A Format is a kind of policy definition.
type Format int

// The formats. A tool may have one definition of each.
const (
	ScopeRail Format = iota
	Spec
)

func (f Format) String() string { return [...]string{"ScopeRail definition", "tool spec"}[f] }

// A Definition is the policy for one tool, in one format.
type Definition struct {
	document.Doc
	Format   Format
	ID       string
	Problems []document.Problem // if there are any, nothing in it can be relied on
	// StoredWith has the ids of the tools of the manifest that holds the definition, if one does.
	StoredWith map[string]bool
}

// Definitions returns those in a file's documents, and the documents that are
// something else.
func Definitions(docs []document.Doc) (definitions []*Definition, others []document.Doc) {
	for _, doc := range flatten(docs) {
		if _, ok := formatOf(doc); ok {
			definitions = append(definitions, NewDefinition(doc))
		} else {
			others = append(others, doc)
		}
	}
	return definitions, others
}

// NewDefinition reads a document that is meant as a definition.
func NewDefinition(doc document.Doc) *Definition {
	format, _ := formatOf(doc)
	return &Definition{Doc: doc, Format: format, ID: doc.Text("/id"), Problems: doc.Check(shapes[format])}
}

var shapes = [...]document.Shape{ScopeRail: scopeRailShape, Spec: specShape}

// flatten replaces each list of documents, bare or under tools or definitions, by its items.
func flatten(docs []document.Doc) (flat []document.Doc) {
	for _, doc := range docs {
		lists := []document.Doc{doc, doc.Get("/tools"), doc.Get("/definitions")}
		if i := slices.IndexFunc(lists, isList); i >= 0 && doc.Members()["inputs"] == nil && doc.Members()["inputSchema"] == nil {
			flat = append(flat, lists[i].Items()...)
		} else {
			flat = append(flat, doc)
		}
	}
	return flat
}

func isList(d document.Doc) bool {
	_, ok := d.Value.([]any)
	return ok
}

// formatOf errs toward a definition: one that is taken for something else would
// restrict nothing.
func formatOf(doc document.Doc) (Format, bool) {
	count := func(names ...string) (n int) {
		for _, name := range names {
			if _, ok := doc.Members()[name]; ok {
				n++
			}
		}
		return n
	}
	rail := count("eligibility", "useWhen", "doNotUseWhen", "sideEffect", "confirmation", "authorization", "summary")
	spec := count("inputs", "outputs", "safety", "permissions")
	switch id := count("id"); {
	case rail > spec && rail+id >= 2:
		return ScopeRail, true
	case spec > 0 && spec+id+count("description") >= 2:
		return Spec, true
	case id > 0 && !doc.Quoted && count("inputSchema") > 0:
		return ScopeRail, true
	}
	return Spec, count("id") > 0 && !doc.Quoted
}

// SchemaMembers returns the names under which the format has its input and output schemas.
func (f Format) SchemaMembers() [2]string {
	if f == Spec {
		return [2]string{"inputs", "outputs"}
	}
	return [2]string{"inputSchema", "outputSchema"}
}

// Number returns the number at a pointer, if there is one.
func (def *Definition) Number(at string) (float64, bool) {
	literal, _ := def.Get(at).Value.(json.Number)
	n, err := literal.Float64()
	return n, err == nil
}

// Tools returns the tools that documents describe: as they are, as toolmodel
// records or as tool specs. It returns nil if they are something else.
func Tools(docs []document.Doc) (tools []any, _ error) {
	for _, doc := range flatten(docs) {
		members := doc.Members()
		format, isDefinition := formatOf(doc)
		named := members["name"] != nil && (members["inputs"] == nil || members["inputSchema"] != nil) // as a tool is, whatever else it has
		switch {
		case isDefinition && format == Spec && !named:
			if problems := doc.Check(specShape); problems != nil {
				return nil, document.Join(problems)
			}
			tools = append(tools, specTool(doc))
		case members["eligibility"] != nil && !named, doc.Quoted, len(docs) == 1 && doc.IsRoot() && members["inputSchema"] == nil:
		default:
			tool, err := fromRecord(doc)
			if err != nil {
				return nil, err
			}
			tools = append(tools, tool)
		}
	}
	return tools, nil
}
