package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// headerKeyword asks a client to copy an argument into an HTTP header.
const headerKeyword = "x-mcp-header"

var headerName = lazy.Regexp("^[\\w!#$%&'*+.^`|~-]+$")

// misplacedHeaders reports each wrong use of x-mcp-header, for which a client
// drops the whole tool.
func misplacedHeaders(s subject) []finding.Finding {
	root, _ := s.definition["inputSchema"].(map[string]any)
	// Few schemas have the keyword, and this search is much quicker than the walk.
	if !hasKey(root, headerKeyword) {
		return nil
	}
	w := headerWalk{subject: s, schema: schema.NewDocument(root), seen: map[string]bool{}}
	w.visit("", root, true)
	return w.findings
}

// hasKey reports whether any object within a value has the key.
func hasKey(v any, key string) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return hasKey(item, key) })
	case map[string]any:
		for name, member := range v {
			if name == key || hasKey(member, key) {
				return true
			}
		}
	}
	return false
}

// A headerWalk goes through the subschemas of one input schema.
type headerWalk struct {
	subject  subject
	schema   *schema.Document
	seen     map[string]bool // The headers so far, in lower case.
	findings []finding.Finding
}

// visit checks a subschema and those below it. onlyProperties says that the way
// to it led through no keyword but properties.
func (w *headerWalk) visit(at string, v any, onlyProperties bool) {
	node, _ := v.(map[string]any)
	if _, bound := node[headerKeyword]; bound {
		w.checkBinding(at, node, onlyProperties && at != "")
	}
	for _, key := range slices.Sorted(maps.Keys(node)) {
		for step, sub := range w.schema.Subschemas(key, node[key]) {
			w.visit(at+step, sub, onlyProperties && key == "properties")
		}
	}
}

// checkBinding reports the first thing that is wrong with one use of the keyword.
func (w *headerWalk) checkBinding(at string, node map[string]any, isProperty bool) {
	name, _ := node[headerKeyword].(string)
	kind, _ := node["type"].(string)
	repeated := w.seen[strings.ToLower(name)]
	w.seen[strings.ToLower(name)] = true

	var problem string
	switch {
	case !headerName().MatchString(name):
		problem = "is not a header's name"
	case repeated:
		problem = "names a header twice"
	case !isProperty:
		problem = "may stand only on a property that is reached through properties alone"
	case kind != "string" && kind != "integer" && kind != "boolean":
		problem = "may stand only on a string, an integer or a boolean"
	default:
		return
	}
	path := "/inputSchema" + at + "/" + headerKeyword
	w.findings = append(w.findings, w.subject.finding(finding.ToolInvalid, path, headerKeyword+" "+problem))
}
