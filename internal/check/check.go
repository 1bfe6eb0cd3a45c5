// Package check holds a surface to the MCP specification, and finds hidden text.
package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/hidden"
	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/internal/schema"
	"github.com/ssx-mcp/ssx/manifest"
)

// Surface returns what is wrong with a surface, whatever came before it.
func Surface(s *manifest.Surface) (findings []finding.Finding) {
	if s.Instructions != nil {
		findings = hiddenText(finding.Instructions, "", *s.Instructions)
	}
	for i, list := range [][]manifest.Definition{s.Tools, s.Prompts, s.Templates, s.Resources} {
		kind := []finding.Kind{finding.Tool, finding.Prompt, finding.Template, finding.Resource}[i]
		findings = append(findings, slices.Concat(parallel.Map(list, func(def manifest.Definition) []finding.Finding {
			found := hiddenText(kind, def.Name(), map[string]any(def))
			if kind == finding.Tool && !s.HashOnly {
				found = append(found, tool(def, s.Protocol)...)
			}
			return found
		})...)...)
		if kind == finding.Tool || kind == finding.Prompt {
			findings = append(findings, sharedNames(kind, list)...)
		}
	}
	if s.HashOnly {
		findings = append(findings, finding.Finding{Rule: finding.NotCaptured, Message: "it holds only hashes, so the schemas and hints cannot be checked; check the live server"})
	}
	return findings
}

// Hidden returns only the findings of [Surface] that are about hidden text.
func Hidden(s *manifest.Surface) []finding.Finding {
	return slices.DeleteFunc(Surface(s), func(f finding.Finding) bool { return f.Rule != finding.TextHidden })
}

func hiddenText(kind finding.Kind, name string, v any) (findings []finding.Finding) {
	for _, spot := range hidden.In(v) {
		text, _ := json.Marshal(spot.Text) // a string always encodes
		findings = append(findings, finding.Finding{Rule: finding.TextHidden, Kind: kind, Name: name, Path: spot.Path, Message: "hidden text: " + spot.Why, After: text})
	}
	return findings
}

func sharedNames(kind finding.Kind, list []manifest.Definition) (findings []finding.Finding) {
	uses := map[string]int{}
	for _, def := range list {
		if uses[def.Name()]++; uses[def.Name()] == 2 {
			findings = append(findings, finding.Finding{Rule: finding.NameShared, Kind: kind, Name: def.Name(), Path: "/name", Message: fmt.Sprintf("several %ss have this name", kind)})
		}
	}
	return findings
}

var (
	text      = d.Text(0, d.NoMost)
	anyObject = d.Object(d.Fields{"*": d.Anything})
	hint      = d.OrNull(d.Bool)
	// Serializers write null for what is not set, and clients bear with that.
	toolShape = d.Object(d.Fields{
		"title?":        d.OrNull(text),
		"inputSchema":   d.Object(d.Fields{"type": d.Word("object"), "*": d.Anything}),
		"outputSchema?": d.OrNull(anyObject),
		"annotations?": d.OrNull(d.Object(d.Fields{
			"title?": d.OrNull(text), "readOnlyHint?": hint, "destructiveHint?": hint, "idempotentHint?": hint, "openWorldHint?": hint, "*": d.Anything,
		})),
		"execution?": d.OrNull(d.Object(d.Fields{"taskSupport?": d.OrNull(d.Word("forbidden", "optional", "required")), "*": d.Anything})),
		"icons?":     d.OrNull(d.List(0, d.NoMost, d.Object(d.Fields{"src": d.Matching(`^(?i:https?|data):`), "*": d.Anything}))),
		"_meta?":     d.OrNull(anyObject),
		"*":          d.Anything,
	})
)

func tool(def manifest.Definition, protocol string) (findings []finding.Finding) {
	add := func(rule finding.Rule, path, message string) {
		findings = append(findings, finding.Finding{Rule: rule, Kind: finding.Tool, Name: def.Name(), Path: path, Message: message})
	}
	toolShape(map[string]any(def), "", func(at, problem string) {
		add(finding.ToolInvalid, at, strings.Join(pointer.Keys(at), ".")+" "+problem)
	})
	if def.Name() == "" {
		add(finding.ToolInvalid, "/name", "the name is empty")
	} else if !formats.IsName(formats.BareName(def)) {
		add(finding.ToolUnportable, "/name", "a name should be at most 128 of A-Za-z0-9_.-, and some clients refuse others")
	}
	for _, member := range []string{"inputSchema", "outputSchema"} {
		root, ok := def[member].(map[string]any)
		if !ok {
			continue
		}
		if flaw, ok := errors.AsType[*schema.Flaw](schema.NewDocument(root).Vet()); ok {
			rule := map[schema.FlawKind]finding.Rule{schema.Invalid: finding.ToolInvalid, schema.Foreign: finding.ToolUnportable, schema.TooLarge: finding.SchemaUndecided}[flaw.Kind]
			add(rule, "/"+member+flaw.At, member+" "+flaw.Error())
		}
		switch {
		case member == "inputSchema":
			headers(root, add)
		case root["type"] == "object" || protocol >= "2026-07-28":
		case protocol == "":
			add(finding.ToolUnportable, "/outputSchema/type", "outputSchema.type is not object, which clients require before MCP 2026-07-28")
		default:
			add(finding.ToolInvalid, "/outputSchema/type", "outputSchema.type must be object before MCP 2026-07-28")
		}
	}
	return findings
}

var headerName = lazy.Regexp("^[\\w!#$%&'*+.^`|~-]+$")

// headers checks x-mcp-header, for which a client drops the whole tool.
func headers(root map[string]any, add func(rule finding.Rule, path, message string)) {
	doc, seen := schema.NewDocument(root), map[string]bool{}
	var visit func(at string, v any, throughProperties bool)
	visit = func(at string, v any, throughProperties bool) {
		members, _ := v.(map[string]any)
		if value, bound := members["x-mcp-header"]; bound {
			name, _ := value.(string)
			problem := ""
			switch kind, _ := members["type"].(string); {
			case !headerName().MatchString(name):
				problem = "is not a header's name"
			case seen[strings.ToLower(name)]:
				problem = "names a header twice"
			case !throughProperties || at == "":
				problem = "may stand only on a property that is reached through properties alone"
			case !slices.Contains([]string{"string", "integer", "boolean"}, kind):
				problem = "may stand only on a string, an integer or a boolean"
			}
			if seen[strings.ToLower(name)] = true; problem != "" {
				add(finding.ToolInvalid, "/inputSchema"+at+"/x-mcp-header", "x-mcp-header "+problem)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(members)) {
			for step, sub := range doc.Subschemas(key, members[key]) {
				visit(at+step, sub, throughProperties && key == "properties")
			}
		}
	}
	visit("", root, true)
}
