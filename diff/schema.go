package diff

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A direction says which of a tool's schemas is compared, and so which version
// must accept the other's values. A new input schema must accept every earlier
// call. An old output schema must accept every new result.
type direction struct {
	member   string
	harmless finding.Rule // for an edit that is proven to break nothing
	broken   finding.Rule // for an edit that has a witness
}

var (
	input  = direction{member: "inputSchema", harmless: finding.InputCompatible, broken: finding.InputNarrowed}
	output = direction{member: "outputSchema", harmless: finding.OutputCompatible, broken: finding.OutputWidened}
)

// compareSchemas finds the edits between two schemas first, and judges them second.
func compareSchemas(d direction, before, after any) []change {
	old := newDocument(before)
	now := newDocument(after)
	whole := edit{
		change: change{message: describe(d.member, before, after), before: before, after: after},
		apply:  func(any) any { return now.Root },
		revert: func(any) any { return old.Root },
	}
	edits := findEdits(d, old, now, whole)
	changes := judgeEdits(d, old, now, edits, whole)
	changes = dropRepeats(changes)
	for i := range changes {
		changes[i].path = "/" + d.member + changes[i].path
	}
	return changes
}

// newDocument reads a schema that is unset as one that allows anything.
func newDocument(root any) *schema.Document {
	if isUnset(root) {
		root = map[string]any{}
	}
	return schema.NewDocument(root)
}

// findEdits returns at least one edit. Whole is the edit that replaces the
// entire schema, which serves where there is nothing to take apart.
func findEdits(d direction, old, now *schema.Document, whole edit) []edit {
	switch {
	case same(old.Root, now.Root):
		return []edit{{change: whole.as(finding.SameMeaning, whole.message)}}
	case d == output && isUnset(whole.before):
		whole.rule = finding.OutputAdded
		return []edit{whole}
	case d == output && isUnset(whole.after):
		return []edit{whole}
	}
	edits, complete := walk(d, old, now)
	if !complete {
		message := whole.message + ", and is too intricate to take apart"
		return []edit{{change: whole.as(finding.SchemaUndecided, message)}}
	}
	if len(edits) == 0 { // A definition went, for one, and the reference to it stayed.
		return []edit{whole}
	}
	return edits
}

// dropRepeats keeps the first of equal changes. Several references may lead to one edit in a shared definition.
func dropRepeats(changes []change) []change {
	type identity struct {
		rule                finding.Rule
		path, before, after string
	}
	seen := map[identity]bool{}
	var distinct []change
	for _, c := range changes {
		id := identity{rule: c.rule, path: c.path, before: string(rawJSON(c.before)), after: string(rawJSON(c.after))}
		if !seen[id] {
			seen[id] = true
			distinct = append(distinct, c)
		}
	}
	return distinct
}
