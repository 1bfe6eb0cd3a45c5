package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// An outliner makes the nodes of an outline. Its methods take the members that
// they have a layout for out of a copy of an object, and show the rest as JSON.
// So a member of an unknown name or an odd type is never hidden.
type outliner struct {
	// foldUnused shows only the words of the $defs that nothing refers to.
	foldUnused bool
}

// definition holds every member of a definition but its name. The node has no label.
func (o outliner) definition(definition map[string]any) node {
	rest := maps.Clone(definition)
	delete(rest, "name")
	var n node
	n.description, _ = take[string](rest, "description")
	if schema, ok := take[map[string]any](rest, "inputSchema"); ok {
		n.children = append(n.children, o.rootSchema("input", schema))
	}
	if schema, ok := take[map[string]any](rest, "outputSchema"); ok {
		n.children = append(n.children, o.rootSchema("output", schema))
	}
	arguments, _ := take[[]any](rest, "arguments")
	for _, argument := range arguments {
		n.children = append(n.children, argumentNode(argument))
	}

	if title, ok := take[string](rest, "title"); ok {
		n.addFact("title " + safetext.Compact(title))
	}
	if annotations, ok := take[map[string]any](rest, "annotations"); ok {
		n.addFact("annotations (" + settings(annotations) + ")")
	}
	n.addFact(settings(rest))
	return n
}

// rootSchema is [schemaNode] for a tool's whole schema, which is where references lead.
func (o outliner) rootSchema(label string, schema map[string]any) node {
	if !o.foldUnused {
		return schemaNode(label, schema)
	}
	rest := maps.Clone(schema)
	var words vocabulary
	for _, keyword := range definitionKeywords {
		definitions, ok := take[map[string]any](rest, keyword)
		if !ok {
			continue
		}
		used := maps.Clone(definitions)
		words.addValue(takeUnused(rest, used))
		rest[keyword] = used
	}
	n := schemaNode(label, rest)
	if len(words.words) > 0 {
		n.children = append(n.children, node{label: "(words in unused definitions)", facts: words.String()})
	}
	return n
}

// argumentNode shows an argument of a prompt, which reads much like a schema.
func argumentNode(argument any) node {
	members, _ := argument.(map[string]any)
	rest := maps.Clone(members)
	name, named := take[string](rest, "name")
	if !named {
		return node{label: "argument", facts: safetext.Compact(argument)}
	}
	return schemaNode("argument "+name, rest)
}

var definitionKeywords = []string{"$defs", "definitions"}

// schemaNode has a child for each inner schema that needs a line of its own. The remarks follow its type.
// Keywords stand in parentheses, to tell them from the names of properties.
func schemaNode(label string, schema any, remarks ...string) node {
	n := node{label: label}
	members, isObject := schema.(map[string]any)
	if !isObject {
		n.facts = strings.Join(append([]string{safetext.Compact(schema)}, remarks...), ", ")
		return n
	}
	rest := maps.Clone(members)
	n.description, _ = take[string](rest, "description")
	name, _ := take[string](rest, "type")
	n.addFact(safetext.Line(name))
	n.addFact(strings.Join(remarks, ", "))
	n.addFact(takeDialect(rest))

	var inner node
	inner.addSubschemas(rest)
	inner.addProperties(propertyNodes(rest))
	inner.addDefinitions(rest)
	n.addFact(settings(rest))
	n.addFact(inner.facts)
	n.children = inner.children
	return n
}

// propertyNodes shows each property with whether it is required, which saves listing those names apart.
func propertyNodes(rest map[string]any) []node {
	properties, _ := take[map[string]any](rest, "properties")
	required := takeRequired(rest, properties)
	var nodes []node
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if required[name] {
			nodes = append(nodes, schemaNode(name, properties[name], "required"))
		} else {
			nodes = append(nodes, schemaNode(name, properties[name]))
		}
	}
	return nodes
}

// takeRequired takes the required names that are properties. It leaves any others to be shown as JSON.
func takeRequired(rest, properties map[string]any) map[string]bool {
	listed, _ := take[[]any](rest, "required")
	required := map[string]bool{}
	var others []any
	for _, item := range listed {
		name, isName := item.(string)
		if isName && properties[name] != nil {
			required[name] = true
		} else {
			others = append(others, item)
		}
	}
	if others != nil {
		rest["required"] = others
	}
	return required
}

// addProperties keeps a few plain properties on their object's line.
func (n *node) addProperties(properties []node) {
	if !fitOnOneLine(properties) {
		n.children = append(n.children, properties...)
		return
	}
	var parts []string
	for _, p := range properties {
		parts = append(parts, safetext.Line(p.label)+phrase(": ", p.facts, ""))
	}
	n.addFact(phrase("{", strings.Join(parts, "; "), "}"))
}

func (n *node) addSubschemas(rest map[string]any) {
	for _, keyword := range []string{"items", "additionalProperties"} {
		if schema, ok := take[map[string]any](rest, keyword); ok {
			n.addKeyword(keyword, []node{schemaNode("("+keyword+")", schema)})
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		branches, ok := take[[]any](rest, keyword)
		if !ok {
			continue
		}
		var nodes []node
		for i, branch := range branches {
			nodes = append(nodes, schemaNode(fmt.Sprintf("(%s %d)", keyword, i+1), branch))
		}
		n.addKeyword(keyword, nodes)
	}
}

// addKeyword keeps a keyword's schemas on their parent's line if they are few and plain.
func (n *node) addKeyword(keyword string, schemas []node) {
	if !fitOnOneLine(schemas) {
		n.children = append(n.children, schemas...)
		return
	}
	parts := make([]string, len(schemas))
	for i, schema := range schemas {
		parts[i] = cmp.Or(schema.facts, "anything")
	}
	n.addFact(keyword + " (" + strings.Join(parts, "; ") + ")")
}

func (n *node) addDefinitions(rest map[string]any) {
	for _, keyword := range definitionKeywords {
		definitions, _ := take[map[string]any](rest, keyword)
		list := node{label: "(" + keyword + ")"}
		for _, name := range slices.Sorted(maps.Keys(definitions)) {
			list.children = append(list.children, schemaNode(name, definitions[name]))
		}
		if len(definitions) > 0 {
			n.children = append(n.children, list)
		}
	}
}

var knownDialect = lazy.Regexp(`^https?://json-schema\.org/(draft-0\d|draft/20\d\d-\d\d)/schema#?$`)

// takeDialect returns the short name of a well-known $schema. It leaves any other to be shown as JSON.
func takeDialect(rest map[string]any) string {
	dialect, _ := rest["$schema"].(string)
	match := knownDialect().FindStringSubmatch(dialect)
	if match == nil {
		return ""
	}
	delete(rest, "$schema")
	return match[1]
}

// take removes and returns a member, if it is a T.
func take[T any](members map[string]any, key string) (T, bool) {
	value, ok := members[key].(T)
	if ok {
		delete(members, key)
	}
	return value, ok
}

// settings writes an object's members on one line. Its text is escaped.
func settings(members map[string]any) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		parts = append(parts, safetext.Line(key)+" "+safetext.Compact(members[key]))
	}
	return strings.Join(parts, ", ")
}
