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

const (
	maxName = 128
	maxTag  = 64
	maxTags = 20
)

var (
	notInName = lazy.Regexp(`[^A-Za-z0-9_.-]`)
	notInTag  = lazy.Regexp(`[^a-z0-9._-]`)
)

// IsName reports whether text may be a toolmodel name or namespace. MCP asks
// the same of a tool's name.
func IsName(text string) bool {
	return text != "" && len(text) <= maxName && !notInName().MatchString(text)
}

var (
	nameShape = d.Is("1 to 128 of A-Za-z0-9_.-", func(v any) bool {
		text, _ := v.(string)
		return IsName(text)
	})
	someText = d.Text(1, d.NoMost)
	backends = map[string]d.Fields{
		"mcp":      {"serverName": someText},
		"provider": {"providerId": someText, "toolId": someText},
		"local":    {"name": someText},
	}
	recordShape = d.Object(d.Fields{
		"name": nameShape, "namespace?": nameShape, "version?": d.Text(0, d.NoMost), "tags?": d.OrNull(d.List(0, d.NoMost, d.Text(0, d.NoMost))),
		"backend?": backendShape, "*": d.Anything,
	})
)

func backendShape(v any, at string, report func(at, problem string)) {
	members, _ := v.(map[string]any)
	fields := d.Fields{"kind": d.Word("mcp", "provider", "local"), "*": d.Anything}
	if kind, _ := members["kind"].(string); backends[kind] != nil {
		fields = d.Fields{"kind": d.Anything, kind: d.Object(backends[kind])}
	}
	d.Object(fields)(v, at, report)
}

// fromRecord returns the tool that a toolmodel record describes, named
// namespace:name. It returns any other tool as it is.
func fromRecord(doc d.Doc) (any, error) {
	namespace, namespaced := doc.Members()["namespace"]
	if !namespaced && doc.Get("/backend/kind").Value == nil {
		return doc.Value, nil
	}
	tool := maps.Clone(doc.Members())
	if namespace == "" || namespace == nil {
		delete(tool, "namespace")
	}
	if name, ok := tool["name"].(string); ok {
		tool["name"] = strings.TrimPrefix(name, doc.Text("/namespace")+":")
	}
	if doc.Value = tool; doc.Check(recordShape) != nil {
		return nil, d.Join(doc.Check(recordShape))
	}
	if tool["namespace"] != nil {
		tool["name"] = doc.Text("/namespace") + ":" + doc.Text("/name")
	}
	if tool["tags"] != nil {
		tool["tags"] = normalTags(doc.Texts("/tags"))
	}
	return tool, nil
}

// BareName returns a tool's name without the namespace that its record gave it.
func BareName(tool map[string]any) string {
	doc := d.Doc{Value: tool}
	if namespace := doc.Text("/namespace"); namespace != "" {
		return strings.TrimPrefix(doc.Text("/name"), namespace+":")
	}
	return doc.Text("/name")
}

// ToRecord returns a tool's toolmodel record. What the tool does not say itself
// comes from its server.
func ToRecord(tool map[string]any, server, version string) (map[string]any, error) {
	doc, record := d.Doc{Value: tool}, maps.Clone(tool)
	if record["name"] = BareName(tool); !IsName(BareName(tool)) {
		return nil, fmt.Errorf("toolmodel cannot name the tool %.200q", doc.Text("/name"))
	}
	namespace := notInName().ReplaceAllString(cmp.Or(doc.Text("/namespace"), server), "-")
	record["namespace"], record["version"], record["tags"] = namespace[:min(len(namespace), maxName)], cmp.Or(doc.Text("/version"), version), normalTags(doc.Texts("/tags"))
	if doc.Get("/backend").Check(backendShape) != nil {
		record["backend"] = map[string]any{"kind": "local", "local": map[string]any{"name": doc.Text("/name")}}
		if name := cmp.Or(server, namespace); name != "" {
			record["backend"] = map[string]any{"kind": "mcp", "mcp": map[string]any{"serverName": name}}
		}
	}
	return record, nil
}

func normalTags(tags []string) []any {
	normal := []any{}
	for _, tag := range tags {
		tag = notInTag().ReplaceAllString(strings.Join(strings.Fields(strings.ToLower(tag)), "-"), "")
		if tag = tag[:min(len(tag), maxTag)]; tag != "" && len(normal) < maxTags && !slices.Contains(normal, any(tag)) {
			normal = append(normal, tag)
		}
	}
	return normal
}
