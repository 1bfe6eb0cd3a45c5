package formats

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// These are toolmodel's limits.
const (
	maxNameLength = 128
	maxTagLength  = 64
	maxTags       = 20
)

// IsName reports whether text may be a toolmodel name or namespace. MCP asks
// the same of a tool's name.
func IsName(text string) bool {
	return text != "" && len(text) <= maxNameLength && !strings.ContainsFunc(text, notInName)
}

func notInName(r rune) bool {
	isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	isDigit := '0' <= r && r <= '9'
	return !isLetter && !isDigit && r != '_' && r != '.' && r != '-'
}

// DashedName puts a dash in place of each character that a name may not have.
func DashedName(text string) string {
	return strings.Map(func(r rune) rune {
		if notInName(r) {
			return '-'
		}
		return r
	}, text)
}

// BareName returns a tool's name without the namespace that its record gave it.
func BareName(tool map[string]any) string {
	name, _ := tool["name"].(string)
	namespace, _ := tool["namespace"].(string)
	if namespace == "" {
		return name
	}
	return strings.TrimPrefix(name, namespace+":")
}

var (
	nameShape = d.Is("1 to 128 of A-Za-z0-9_.-", func(v any) bool {
		text, _ := v.(string)
		return IsName(text)
	})
	recordShape = d.Object(d.Fields{
		"name":       nameShape,
		"namespace?": nameShape,
		"version?":   d.Text(0, d.NoMost),
		"tags?":      d.OrNull(d.List(0, d.NoMost, d.Text(0, d.NoMost))),
		"backend?":   backendShape,
		"*":          d.Anything,
	})

	someText = d.Text(1, d.NoMost)
	// backends has the details that each kind of backend needs.
	backends = map[string]d.Fields{
		"mcp":      {"serverName": someText},
		"provider": {"providerId": someText, "toolId": someText},
		"local":    {"name": someText},
	}
)

// backendShape asks for a kind, and for its details under a member of that name.
func backendShape(v any, at string, report func(at, problem string)) {
	kind := d.Doc{Value: v}.Text("/kind")
	fields := d.Fields{"kind": d.Word("mcp", "provider", "local"), "*": d.Anything}
	if details, known := backends[kind]; known {
		fields = d.Fields{"kind": d.Anything, kind: d.Object(details)}
	}
	d.Object(fields)(v, at, report)
}

// fromRecord returns the tool that a toolmodel record describes, named
// namespace:name. It returns any other tool as it is.
func fromRecord(doc d.Doc) (any, error) {
	stated, hasNamespace := doc.Members()["namespace"]
	if !hasNamespace && doc.Get("/backend/kind").Value == nil {
		return doc.Value, nil
	}
	tool := maps.Clone(doc.Members())
	if stated == "" || stated == nil {
		delete(tool, "namespace")
	}
	// The name may have its namespace already, and is checked without it.
	namespace := doc.Text("/namespace")
	if name, ok := tool["name"].(string); ok {
		tool["name"] = strings.TrimPrefix(name, namespace+":")
	}
	doc.Value = tool
	if problems := doc.Check(recordShape); problems != nil {
		return nil, d.Join(problems)
	}
	if namespace != "" {
		tool["name"] = namespace + ":" + doc.Text("/name")
	}
	if tool["tags"] != nil {
		tool["tags"] = normalizeTags(doc.Texts("/tags"))
	}
	return tool, nil
}

// ToRecord returns a tool's toolmodel record. What the tool does not say itself
// comes from its server.
func ToRecord(tool map[string]any, server, version string) (map[string]any, error) {
	doc := d.Doc{Value: tool}
	name := BareName(tool)
	if !IsName(name) {
		return nil, fmt.Errorf("toolmodel cannot name the tool %.200q", doc.Text("/name"))
	}
	namespace := DashedName(cmp.Or(doc.Text("/namespace"), server))

	record := maps.Clone(tool)
	record["name"] = name
	record["namespace"] = namespace[:min(len(namespace), maxNameLength)]
	record["version"] = cmp.Or(doc.Text("/version"), version)
	record["tags"] = normalizeTags(doc.Texts("/tags"))
	if doc.Get("/backend").Check(backendShape) != nil {
		record["backend"] = defaultBackend(cmp.Or(server, namespace), doc.Text("/name"))
	}
	return record, nil
}

// defaultBackend is the tool's MCP server. An MCP backend needs a name, so the
// tool of a nameless server counts as local.
func defaultBackend(server, tool string) map[string]any {
	if server == "" {
		return map[string]any{"kind": "local", "local": map[string]any{"name": tool}}
	}
	return map[string]any{"kind": "mcp", "mcp": map[string]any{"serverName": server}}
}

var notInTag = lazy.Regexp(`[^a-z0-9._-]`)

// normalizeTags returns the tags as toolmodel keeps them, without empty ones and repeats.
func normalizeTags(tags []string) []any {
	kept := []any{}
	for _, tag := range tags {
		words := strings.Fields(strings.ToLower(tag))
		tag = notInTag().ReplaceAllString(strings.Join(words, "-"), "")
		tag = tag[:min(len(tag), maxTagLength)]
		if tag != "" && len(kept) < maxTags && !slices.Contains(kept, any(tag)) {
			kept = append(kept, tag)
		}
	}
	return kept
}
