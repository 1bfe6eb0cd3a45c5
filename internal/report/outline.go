package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// Surface lays a whole surface out for a person to read. It leaves no member out.
func Surface(s *manifest.Surface, notes []string, style Style) string {
	p := printer{style: style}
	p.print("", marked("", strong, safetext.Line(Describe(s.Server, len(s.Tools)))))
	for _, fact := range [][2]string{{"Protocol ", s.Protocol}, {"At ", s.Server.URL}, {"Package ", s.Server.Package}} {
		if fact[1] != "" {
			p.print("", marked("", faint, safetext.Line(fact[0]+fact[1])))
		}
	}
	for _, note := range notes {
		p.print("", marked("", faint, safetext.Line(note)))
	}
	if s.Instructions != nil && *s.Instructions != "" {
		p.print("", line{}, marked("", strong, "Instructions"))
		p.print("  ", quoted("", *s.Instructions)...)
	}
	for i, list := range [][]manifest.Definition{s.Tools, s.Prompts, s.Templates, s.Resources} {
		for _, d := range slices.SortedStableFunc(slices.Values(list), func(a, b manifest.Definition) int { return strings.Compare(a.Name(), b.Name()) }) {
			kind := []string{"Tool ", "Prompt ", "Template ", "Resource "}[i]
			p.print("", line{}, line{spans: []span{{faint, kind}, {strong, safetext.Line(d.Name())}}})
			p.print("  ", outline(d)...)
		}
	}
	return safetext.Defuse(p.String())
}

func quoted(indent, text string) []line {
	return splitLines(span{faint, indent + "| "}, span{normal, text})
}

// outline shows every member of a definition but its name.
func outline(definition map[string]any) (lines []line) {
	rest := maps.Clone(definition)
	delete(rest, "name")
	if title, ok := take[string](rest, "title"); ok {
		lines = append(lines, labelled("", "title", compact(title)))
	}
	if description, ok := take[string](rest, "description"); ok {
		lines = append(lines, quoted("", description)...)
	}
	if hints, ok := take[map[string]any](rest, "annotations"); ok {
		lines = append(lines, labelled("", "annotations", settings(hints)))
	}
	for _, key := range []string{"input", "output"} {
		if schema, ok := take[map[string]any](rest, key+"Schema"); ok {
			lines = append(lines, schemaOutline("", key, schema, false)...)
		}
	}
	arguments, _ := take[[]any](rest, "arguments")
	for _, argument := range arguments {
		members, _ := argument.(map[string]any)
		members = maps.Clone(members)
		if name, ok := take[string](members, "name"); ok {
			lines = append(lines, schemaOutline("", "argument "+name, members, false)...)
		} else {
			lines = append(lines, labelled("", "argument", compact(argument)))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		lines = append(lines, labelled("", key, compact(rest[key])))
	}
	return lines
}

// take removes and returns a member, if it is a T.
func take[T any](members map[string]any, key string) (T, bool) {
	value, ok := members[key].(T)
	if ok {
		delete(members, key)
	}
	return value, ok
}

func labelled(indent, label, escaped string) line {
	return line{span{normal, indent}, []span{{notable, safetext.Line(label)}, {normal, strings.TrimRight(": "+escaped, " ")}}}
}

func settings(members map[string]any) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		parts = append(parts, safetext.Line(key)+" "+compact(members[key]))
	}
	return strings.Join(parts, ", ")
}

func schemaOutline(indent, label string, schema any, required bool) []line {
	members, ok := schema.(map[string]any)
	if !ok {
		return []line{labelled(indent, label, compact(schema))}
	}
	rest, inner := maps.Clone(members), indent+"  "
	var facts []string
	if name, ok := take[string](rest, "type"); ok {
		facts = append(facts, safetext.Line(name))
	}
	if required {
		facts = append(facts, "required")
	}
	description, _ := take[string](rest, "description")
	below := slices.Concat(quoted(inner, description), propertyOutlines(inner, rest))
	for _, key := range []string{"items", "additionalProperties"} {
		if sub, ok := take[map[string]any](rest, key); ok {
			below = append(below, schemaOutline(inner, "("+key+")", sub, false)...)
		}
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := take[[]any](rest, key)
		for i, branch := range branches {
			below = append(below, schemaOutline(inner, fmt.Sprintf("(%s %d)", key, i+1), branch, false)...)
		}
	}
	for _, key := range []string{"$defs", "definitions"} {
		definitions, _ := take[map[string]any](rest, key)
		for _, name := range slices.Sorted(maps.Keys(definitions)) {
			below = append(below, schemaOutline(inner, "("+key+" "+name+")", definitions[name], false)...)
		}
	}
	if dialect, _ := rest["$schema"].(string); knownDialect().MatchString(dialect) {
		delete(rest, "$schema")
		facts = append(facts, knownDialect().FindStringSubmatch(dialect)[1])
	}
	if len(rest) > 0 {
		facts = append(facts, settings(rest))
	}
	return append([]line{labelled(indent, label, strings.Join(facts, ", "))}, below...)
}

var knownDialect = lazy.Regexp(`^https?://json-schema\.org/(draft-0\d|draft/20\d\d-\d\d)/schema#?$`)

func propertyOutlines(indent string, rest map[string]any) (lines []line) {
	properties, _ := take[map[string]any](rest, "properties")
	listed, _ := take[[]any](rest, "required")
	required := map[string]bool{}
	var unlisted []any
	for _, item := range listed {
		if name, ok := item.(string); ok && properties[name] != nil {
			required[name] = true
		} else {
			unlisted = append(unlisted, item)
		}
	}
	if unlisted != nil {
		rest["required"] = unlisted
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		lines = append(lines, schemaOutline(indent, name, properties[name], required[name])...)
	}
	return lines
}
