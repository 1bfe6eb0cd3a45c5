package diff

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// compareText compares a member that is read and not validated. Its key picks
// the rule, and label is what messages call it.
func compareText(key, path, label string, before, after any) []change {
	return compareValues(textRule(key, before, after), path, label, before, after)
}

func textRule(key string, before, after any) finding.Rule {
	switch key {
	case "default":
		return finding.DefaultChanged
	case "description", "title":
		if isBlank(before) && isBlank(after) {
			return finding.SameMeaning
		}
		return finding.DescriptionChanged
	}
	return finding.MetadataChanged
}

func isBlank(v any) bool {
	return isUnset(v) || v == ""
}

// compareValues reports each place where two values differ, all under one rule.
// It looks into objects, and reports any other value whole.
func compareValues(rule finding.Rule, path, label string, before, after any) []change {
	if !isObject(before) || !isObject(after) {
		if same(before, after) {
			return nil
		}
		c := change{path: path, before: before, after: after}
		return []change{c.as(rule, describe(label, before, after))}
	}
	old := asObject(before)
	now := asObject(after)
	var changes []change
	for _, key := range sortedKeys(old, now) {
		inside := compareValues(rule, pointer.Join(path, key), label+"."+key, get(old, key), get(now, key))
		changes = append(changes, inside...)
	}
	return changes
}
