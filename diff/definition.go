package diff

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A memberComparer reports how one member of a definition changed. It is called only for values that differ.
type memberComparer func(kind finding.Kind, key string, before, after any) []change

// comparePair returns all the findings on one definition.
func comparePair(kind finding.Kind, p pair, compare memberComparer) []finding.Finding {
	var changes []change
	switch {
	case p.after == nil:
		changes = []change{definitionRemoved(kind, p)}
	case p.before == nil:
		changes = []change{definitionAdded(kind, p)}
	default:
		for _, key := range changedKeys(p.before, p.after) {
			changes = append(changes, compare(kind, key, get(p.before, key), get(p.after, key))...)
		}
	}
	changes = append(changes, newHiddenText(p.before, p.after)...)
	return toFindings(kind, p.name, changes)
}

func definitionRemoved(kind finding.Kind, p pair) change {
	rule := finding.DefinitionRemoved
	if kind == finding.Tool {
		rule = finding.ToolRemoved
	}
	c := change{before: p.before, after: absent}
	if p.nameShared {
		return c.as(rule, fmt.Sprintf("one of the %ss of this name is gone", kind))
	}
	return c.as(rule, fmt.Sprintf("the %s is gone", kind))
}

func definitionAdded(kind finding.Kind, p pair) change {
	c := change{before: absent, after: p.after}
	// Templates and resources are addressed by URI, so they may share a name.
	addressedByName := kind == finding.Tool || kind == finding.Prompt
	if p.nameShared && addressedByName {
		return c.as(finding.NameShared, fmt.Sprintf("a new %s has the name of another", kind))
	}
	if kind == finding.Tool {
		return c.as(finding.ToolAdded, "new tool")
	}
	return c.as(finding.DefinitionAdded, fmt.Sprintf("new %s", kind))
}

// compareMember picks the rules for one member of a definition. A member that
// has none of its own is compared as text, so no difference goes unreported.
func compareMember(kind finding.Kind, key string, before, after any) []change {
	c := change{path: pointer.Join("", key), before: before, after: after}
	switch {
	case kind == finding.Tool && key == "name":
		return []change{c.as(finding.ToolRenamed, fmt.Sprintf("renamed from %s to %s", before, after))}
	case kind == finding.Tool && key == "inputSchema":
		return compareSchemas(input, before, after)
	case kind == finding.Tool && key == "outputSchema":
		return compareSchemas(output, before, after)
	case kind == finding.Tool && key == "annotations":
		return compareSettings(key, before, after, judgeHint)
	case kind == finding.Tool && key == "execution":
		return compareSettings(key, before, after, judgeExecution)
	case kind == finding.Prompt && key == "arguments":
		return compareArguments(before, after)
	case kind == finding.Template && key == "uriTemplate", kind == finding.Resource && key == "uri":
		return []change{c.as(finding.AddressChanged, describe(key, before, after))}
	}
	return compareText(key, c.path, key, before, after)
}

// A settingJudge gives the rule and the message for one setting that changed
// between two objects. It returns no rule for a key or value that it does not know.
type settingJudge func(key string, old, now map[string]any) (rule finding.Rule, message string)

// compareSettings compares a member that is an object of settings. Such a member means the same absent as empty.
func compareSettings(member string, before, after any, judgeSetting settingJudge) []change {
	whole := change{path: pointer.Join("", member), before: before, after: after}
	old := asObject(before)
	now := asObject(after)
	var changes []change
	for _, key := range changedKeys(old, now) {
		c := change{path: pointer.Join(whole.path, key), before: get(old, key), after: get(now, key)}
		c.rule, c.message = judgeSetting(key, old, now)
		if c.rule == "" {
			changes = append(changes, compareText(key, c.path, member+"."+key, c.before, c.after)...)
		} else {
			changes = append(changes, c)
		}
	}
	if !isSettings(before) || !isSettings(after) {
		return append(changes, compareValues(finding.MetadataChanged, whole.path, member, before, after)...)
	}
	if len(changes) == 0 {
		return []change{whole.as(finding.SameMeaning, member+" is still empty")}
	}
	return changes
}

func isSettings(v any) bool {
	return isObject(v) || isUnset(v)
}
