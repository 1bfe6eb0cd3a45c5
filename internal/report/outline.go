package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// outline shows every member of a definition but its name.
func outline(definition map[string]any) []line {
	var o outliner
	o.addDefinition(definition)
	return o.lines
}

// An outliner collects the lines of an outline. Its methods take the members that
// they have a layout for out of a copy of an object, and show the rest as JSON.
// So a member of an unknown name or an odd type is never hidden.
type outliner struct {
	lines []line
}

func (o *outliner) add(lines ...line) {
	o.lines = append(o.lines, lines...)
}

// addDefinition starts with what a model reads, and ends with the members that ssx does not know.
func (o *outliner) addDefinition(definition map[string]any) {
	rest := maps.Clone(definition)
	delete(rest, "name")
	if title, ok := take[string](rest, "title"); ok {
		o.add(labelled("", "title", safetext.Compact(title)))
	}
	if description, ok := take[string](rest, "description"); ok {
		o.add(quoted("", description)...)
	}
	if annotations, ok := take[map[string]any](rest, "annotations"); ok {
		o.add(labelled("", "annotations", settings(annotations)))
	}
	if schema, ok := take[map[string]any](rest, "inputSchema"); ok {
		o.addSchema("", "input", schema)
	}
	if schema, ok := take[map[string]any](rest, "outputSchema"); ok {
		o.addSchema("", "output", schema)
	}
	arguments, _ := take[[]any](rest, "arguments")
	for _, argument := range arguments {
		o.addArgument(argument)
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		o.add(labelled("", key, safetext.Compact(rest[key])))
	}
}

// addArgument shows an argument of a prompt, which reads much like a schema.
func (o *outliner) addArgument(argument any) {
	members, _ := argument.(map[string]any)
	rest := maps.Clone(members)
	name, named := take[string](rest, "name")
	if !named {
		o.add(labelled("", "argument", safetext.Compact(argument)))
		return
	}
	o.addSchema("", "argument "+name, rest)
}

// addSchema shows a schema on one line, with its description and its inner
// schemas below. The remarks follow its type.
func (o *outliner) addSchema(indent, label string, schema any, remarks ...string) {
	members, isObject := schema.(map[string]any)
	if !isObject {
		o.add(labelled(indent, label, safetext.Compact(schema)))
		return
	}
	// The first line shows what the lines below it leave, so it is filled in last.
	first := len(o.lines)
	o.add(line{})

	rest := maps.Clone(members)
	inner := indent + "  "
	description, _ := take[string](rest, "description")
	o.add(quoted(inner, description)...)
	o.addProperties(inner, rest)
	o.addSubschemas(inner, rest)
	o.lines[first] = labelled(indent, label, schemaFacts(rest, remarks))
}

// addProperties shows each property with whether it is required, which saves listing those names apart.
func (o *outliner) addProperties(indent string, rest map[string]any) {
	properties, _ := take[map[string]any](rest, "properties")
	required := takeRequired(rest, properties)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if required[name] {
			o.addSchema(indent, name, properties[name], "required")
		} else {
			o.addSchema(indent, name, properties[name])
		}
	}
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

// addSubschemas puts keywords in parentheses, to tell them from the names of properties.
func (o *outliner) addSubschemas(indent string, rest map[string]any) {
	for _, keyword := range []string{"items", "additionalProperties"} {
		if schema, ok := take[map[string]any](rest, keyword); ok {
			o.addSchema(indent, "("+keyword+")", schema)
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := take[[]any](rest, keyword)
		for i, branch := range branches {
			o.addSchema(indent, fmt.Sprintf("(%s %d)", keyword, i+1), branch)
		}
	}
	for _, keyword := range []string{"$defs", "definitions"} {
		definitions, _ := take[map[string]any](rest, keyword)
		for _, name := range slices.Sorted(maps.Keys(definitions)) {
			o.addSchema(indent, "("+keyword+" "+name+")", definitions[name])
		}
	}
}

var knownDialect = lazy.Regexp(`^https?://json-schema\.org/(draft-0\d|draft/20\d\d-\d\d)/schema#?$`)

// schemaFacts words the members of a schema that have no line of their own. Its text is escaped.
func schemaFacts(rest map[string]any, remarks []string) string {
	var facts []string
	if name, ok := take[string](rest, "type"); ok {
		facts = append(facts, safetext.Line(name))
	}
	facts = append(facts, remarks...)

	dialect, _ := rest["$schema"].(string)
	if match := knownDialect().FindStringSubmatch(dialect); match != nil {
		delete(rest, "$schema")
		facts = append(facts, match[1])
	}
	if len(rest) > 0 {
		facts = append(facts, settings(rest))
	}
	return strings.Join(facts, ", ")
}

// take removes and returns a member, if it is a T.
func take[T any](members map[string]any, key string) (T, bool) {
	value, ok := members[key].(T)
	if ok {
		delete(members, key)
	}
	return value, ok
}

// quoted shows a server's text behind a bar.
func quoted(indent, text string) []line {
	return splitLines(faint.of(indent+"| "), normal.of(text))
}

// labelled returns the line "label: value". The value must be escaped already.
func labelled(indent, label, value string) line {
	text := strings.TrimRight(": "+value, " ")
	return line{gutter: normal.of(indent), spans: []span{notable.escape(label), normal.of(text)}}
}

// settings writes an object's members on one line. Its text is escaped.
func settings(members map[string]any) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		parts = append(parts, safetext.Line(key)+" "+safetext.Compact(members[key]))
	}
	return strings.Join(parts, ", ")
}
