package formats

import (
	"github.com/ssx-mcp/ssx/internal/document"
)

// Tools returns the tools that documents describe: as they are, as toolmodel
// records or as tool specs. It returns nil if they are something else.
func Tools(docs []document.Doc) ([]any, error) {
	var tools []any
	for _, doc := range flatten(docs) {
		format := formatOf(doc)
		if format != nil && format.tool != nil && !hasToolName(doc) {
			if problems := doc.Check(format.shape); problems != nil {
				return nil, document.Join(problems)
			}
			tools = append(tools, format.tool(doc))
			continue
		}
		if isUnrelated(doc, len(docs) == 1) {
			continue
		}
		tool, err := fromRecord(doc)
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// hasToolName reports whether a document is named as a tool is, whatever else it
// has. A tool spec may have a name too, but beside inputs.
func hasToolName(doc document.Doc) bool {
	members := doc.Members()
	return members["name"] != nil && (members["inputs"] == nil || members["inputSchema"] != nil)
}

// isUnrelated reports whether a document is not meant as a tool. It may be a
// ScopeRail definition, an illustration in Markdown, or a whole file about
// something else, such as a package.json.
func isUnrelated(doc document.Doc, aloneInFile bool) bool {
	members := doc.Members()
	isScopeRail := members["eligibility"] != nil && !hasToolName(doc)
	isOtherFile := aloneInFile && doc.IsRoot() && members["inputSchema"] == nil
	return isScopeRail || doc.Quoted || isOtherFile
}
