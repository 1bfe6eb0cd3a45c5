package diff

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

func (p pair) changes(kind finding.Kind, hashes bool) (changes []change) {
	if p.before == nil || p.after == nil {
		return []change{p.presence(kind)}
	}
	for _, key := range allKeys(p.before, p.after) {
		switch before, after := get(p.before, key), get(p.after, key); {
		case same(before, after):
		case hashes && key == schemaHash:
			changes = append(changes, change{rule: finding.SchemaUndecided, path: "/inputSchema", message: "the input schema changed, and a hash cannot say how", before: before, after: after})
		default:
			changes = append(changes, member(kind, key, before, after)...)
		}
	}
	return changes
}

func (p pair) presence(kind finding.Kind) change {
	added, removed := finding.DefinitionAdded, finding.DefinitionRemoved
	if kind == finding.Tool {
		added, removed = finding.ToolAdded, finding.ToolRemoved
	}
	switch {
	case p.after == nil && p.shared:
		return change{rule: removed, message: fmt.Sprintf("one of the %ss of this name is gone", kind), before: p.before, after: absent}
	case p.after == nil:
		return change{rule: removed, message: fmt.Sprintf("the %s is gone", kind), before: p.before, after: absent}
	case p.shared && (kind == finding.Tool || kind == finding.Prompt): // the others are addressed by URI
		return change{rule: finding.NameShared, message: fmt.Sprintf("a new %s has the name of another", kind), before: absent, after: p.after}
	}
	return change{rule: added, message: fmt.Sprintf("new %s", kind), before: absent, after: p.after}
}

func member(kind finding.Kind, key string, before, after any) []change {
	path := pointer.Join("", key)
	one := func(rule finding.Rule, message string) []change {
		return []change{{rule: rule, path: path, message: message, before: before, after: after}}
	}
	switch string(kind) + path {
	case "tool/name":
		return one(finding.ToolRenamed, fmt.Sprintf("renamed from %s to %s", before, after))
	case "tool/inputSchema":
		return schemas(input, before, after)
	case "tool/outputSchema":
		return schemas(output, before, after)
	case "tool/annotations":
		return group(key, before, after, hints)
	case "tool/execution":
		return group(key, before, after, execution)
	case "prompt/arguments":
		return arguments(before, after)
	case "template/uriTemplate", "resource/uri":
		return one(finding.AddressChanged, describe(key, before, after))
	}
	return text(key, path, key, before, after)
}

// group compares a member that holds settings, for which absent is as good as
// empty. The judge returns nil for a setting that it does not know.
func group(name string, before, after any, judge func(key string, before, after map[string]any) *change) (changes []change) {
	path := pointer.Join("", name)
	was, wasObject := before.(map[string]any)
	now, isObject := after.(map[string]any)
	for _, key := range allKeys(was, now) {
		before, after := get(was, key), get(now, key)
		if same(before, after) {
			continue
		}
		if c := judge(key, was, now); c != nil {
			c.path, c.before, c.after = pointer.Join(path, key), before, after
			changes = append(changes, *c)
		} else {
			changes = append(changes, text(key, pointer.Join(path, key), name+"."+key, before, after)...)
		}
	}
	if !wasObject && before != absent && before != nil || !isObject && after != absent && after != nil {
		return append(changes, values(finding.MetadataChanged, path, name, before, after)...)
	}
	if changes == nil {
		return []change{{rule: finding.SameMeaning, path: path, message: name + " is still empty", before: before, after: after}}
	}
	return changes
}
