package diff

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// arguments compares those of a prompt, by name.
func arguments(before, after any) (changes []change) {
	const path = "/arguments"
	was, wasOK := argumentList(before)
	now, nowOK := argumentList(after)
	if !wasOK || !nowOK {
		return []change{{rule: finding.SchemaUndecided, path: path, message: "the arguments changed, and are not a list with distinct names", before: before, after: after}}
	}
	for _, name := range allKeys(was, now) {
		old, existed := was[name].(argument)
		arg, exists := now[name].(argument)
		switch {
		case !exists:
			changes = append(changes, change{rule: finding.ParameterRemoved, path: old.path, message: "the argument " + name + " is gone", before: old.members, after: absent})
		case !existed && arg.members["required"] == true:
			changes = append(changes, change{rule: finding.ParameterRequired, path: arg.path, message: "new required argument " + name, before: absent, after: arg.members})
		case !existed:
			changes = append(changes, change{rule: finding.ParameterAdded, path: arg.path, message: "new optional argument " + name, before: absent, after: arg.members})
		default:
			changes = append(changes, arg.since(old, name)...)
		}
	}
	if changes == nil {
		return []change{{rule: finding.SameMeaning, path: path, message: "the same arguments, listed another way", before: before, after: after}}
	}
	return changes
}

type argument struct {
	path    string
	members map[string]any
}

func argumentList(v any) (byName map[string]any, ok bool) {
	items, ok := v.([]any)
	byName = map[string]any{}
	for i, item := range items {
		members, _ := item.(map[string]any)
		if name, named := members["name"].(string); named {
			byName[name] = argument{pointer.Index("/arguments", i), members}
		}
	}
	return byName, len(byName) == len(items) && (ok || v == absent || v == nil)
}

func (a argument) since(old argument, name string) (changes []change) {
	for _, key := range allKeys(old.members, a.members) {
		c := change{path: pointer.Join(a.path, key), before: get(old.members, key), after: get(a.members, key)}
		optional := func(v any) bool { return v == absent || v == nil || v == false }
		switch {
		case same(c.before, c.after):
			continue
		case key == "required" && c.after == true:
			c.rule, c.message = finding.ParameterRequired, name+" is now required"
		case key == "required" && c.before == true && optional(c.after):
			c.rule, c.message = finding.InputCompatible, name+" is no longer required"
		case key == "required" && optional(c.before) && optional(c.after):
			c.rule, c.message = finding.SameMeaning, name+" is still optional"
		default:
			changes = append(changes, text(key, c.path, name+": "+key, c.before, c.after)...)
			continue
		}
		changes = append(changes, c)
	}
	return changes
}
