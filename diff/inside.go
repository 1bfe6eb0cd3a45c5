package diff

import (
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// changesInside looks into an edit that is recorded whole, for what a validator
// does not notice: other text, a header binding, or a parameter that is gone.
// Old and now are the edited parts, and rest is the new version of their value.
func (w *walker) changesInside(old, now []view, rest view, s subject, path string) []change {
	changes := w.textChangesInside(old, now, s, path)
	if w.direction == input && !s.inCondition {
		changes = append(changes, w.lossesInside(old, rest, s)...)
	}
	return changes
}

// lossesInside returns the parameters that went with the old parts, and that nothing else reports.
func (w *walker) lossesInside(old []view, rest view, s subject) []change {
	declared := w.parametersIn(old, isDeclaring)
	if len(declared) == 0 {
		return nil
	}
	// Where the audit says nothing, a parameter that is anywhere in the rest has only moved.
	follow := isDeclaring
	if w.audit().gaveUp {
		follow = isUnconditional
	}
	remaining := w.parametersIn([]view{rest}, follow)

	var changes []change
	for _, name := range sortedKeys(declared) {
		for i, property := range declared[name] {
			l := w.audit().lost[property.at]
			switch {
			case l != nil && l.formGone:
				l.reported = true
				changes = append(changes, l.change)
			case l == nil && i == 0 && remaining[name] == nil && !w.audit().kept[property.at]:
				changes = append(changes, parameterRemoved(property, s.member(name)))
			}
		}
	}
	return changes
}

func isDeclaring(key string) bool {
	return key != "not" && key != "if"
}

// isUnconditional reports whether a keyword's schemas apply to every form of a value.
func isUnconditional(key string) bool {
	return key == "allOf" || !appliesInPlace(key)
}

// parametersIn returns the properties that schemas declare at any depth, by name.
func (w *walker) parametersIn(starts []view, follow func(key string) bool) map[string][]view {
	parameters := map[string][]view{}
	w.visit(starts, follow, func(v view) {
		for name := range v.properties() {
			parameters[name] = append(parameters[name], v.below("properties", name))
		}
	})
	return parameters
}

// A text is something in a schema that is read and not validated, such as a title.
type text struct {
	slot
	path  string
	value any
}

// A slot is what two versions of one text share.
type slot struct {
	member string // the innermost property that the text is about, or ""
	key    string
}

// textChangesInside reports each text that another has replaced. One more change lists those that only came or went.
func (w *walker) textChangesInside(old, now []view, s subject, path string) []change {
	oldTexts := w.textsIn(old)
	newTexts := w.textsIn(now)
	lost := map[slot][]text{}
	for _, t := range textsWithout(oldTexts, newTexts, text.inItsSlot) {
		lost[t.slot] = append(lost[t.slot], t)
	}

	var changes []change
	shown := map[string]bool{} // by the result of anywhere
	for _, t := range textsWithout(newTexts, oldTexts, text.inItsSlot) {
		about := s
		if t.member != "" {
			about = s.member(t.member)
		}
		switch {
		case t.key == headerKey && w.direction == input:
			changes = append(changes, headerBound(change{path: t.path, before: absent, after: t.value}, about))
		case len(lost[t.slot]) > 0:
			earlier := lost[t.slot][0]
			lost[t.slot] = lost[t.slot][1:]
			shown[earlier.anywhere()] = true
			changes = append(changes, compareText(t.key, t.path, w.about(about, t.key), earlier.value, t.value)...)
		default:
			continue
		}
		shown[t.anywhere()] = true
	}

	went := w.listTexts(textsWithout(oldTexts, newTexts, text.anywhere), shown, w.now)
	came := w.listTexts(textsWithout(newTexts, oldTexts, text.anywhere), shown, w.old)
	if len(went) == 0 && len(came) == 0 {
		return changes
	}
	c := change{path: path, before: went, after: came}
	return append(changes, c.as(finding.MetadataChanged, w.about(s, "the text inside the changed schema differs")))
}

// listTexts spells each text as an object of one member, such as {"title": "Limit"}. It leaves
// out those that are shown, and those in a definition that the other version uses as it is.
func (w *walker) listTexts(texts []text, shown map[string]bool, other *version) []any {
	list := []any{}
	for _, t := range texts {
		if !shown[t.anywhere()] && !other.usesDefinitionWith(t.path, t.value) {
			list = append(list, map[string]any{t.key: t.value})
		}
	}
	return list
}

func (t text) inItsSlot() string {
	return fingerprint([]any{t.member, t.key, t.value})
}

func (t text) anywhere() string {
	return fingerprint([]any{t.key, t.value})
}

// textsWithout returns the texts of a that b lacks.
func textsWithout(a, b []text, identity func(text) string) []text {
	inB := map[string]bool{}
	for _, t := range b {
		inB[identity(t)] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(t text) bool { return inB[identity(t)] })
}

// textsIn returns the texts in and below the schemas.
func (w *walker) textsIn(starts []view) []text {
	isStart := map[string]bool{}
	for _, start := range starts {
		isStart[start.at] = true
	}
	var texts []text
	w.visit(starts, everyKeyword, func(v view) {
		member := ""
		if !isStart[v.at] {
			member = propertyName(v.at)
		}
		for _, key := range sortedKeys(v.keywords()) {
			role := v.doc.Role(key)
			// The root's definitions are left out, because compareDefinitions sees them.
			nestedDefinitions := role == schema.Definitions && v.at != ""
			if role == schema.Annotation || nestedDefinitions {
				t := text{slot: slot{member: member, key: key}, path: v.pointer(key), value: v.get(key)}
				texts = append(texts, t)
			}
		}
	})
	return texts
}

// propertyName returns the name of the property whose schema stands at a place, or "".
func propertyName(at string) string {
	keys := pointer.Keys(at)
	if last := len(keys) - 1; last > 0 && keys[last-1] == "properties" {
		return keys[last]
	}
	return ""
}
