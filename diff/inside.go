package diff

import (
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// changesInside looks into an edit that is recorded whole, for what a validator
// does not notice: other text, a header binding, or a parameter that is gone.
// Old and now are the edited parts. A parameter that is anywhere in rest, a view
// of the new version, has only moved.
func (w *walker) changesInside(old, now, rest view, s subject, path string) []change {
	changes := w.textChangesInside(old, now, s, path)
	declared := w.parametersIn(old)
	if len(declared) == 0 || w.direction != input || s.inCondition {
		return changes
	}
	remaining := w.parametersIn(rest)
	for _, name := range sortedKeys(declared) {
		if _, remains := remaining[name]; !remains {
			changes = append(changes, parameterRemoved(declared[name], s.member(name)))
		}
	}
	return changes
}

// textChangesInside returns at most one change, which lists all the text that was lost and gained.
func (w *walker) textChangesInside(old, now view, s subject, path string) []change {
	oldTexts := w.textsIn(old)
	newTexts := w.textsIn(now)
	lost := without(oldTexts, newTexts)
	gained := without(newTexts, oldTexts)
	if len(lost) == 0 && len(gained) == 0 {
		return nil
	}
	c := change{path: path, before: nonNil(lost), after: nonNil(gained)}
	if w.direction == input && slices.ContainsFunc(gained, bindsHeader) {
		return []change{headerBound(c, s)}
	}
	return []change{c.as(finding.MetadataChanged, w.about(s, "the text inside the changed schema differs"))}
}

func bindsHeader(text any) bool {
	return asObject(text)[headerKey] != nil
}

// textsIn returns all that is read and not validated, in and below a schema.
// Each text is an object of one member, such as {"title": "Limit"}.
func (w *walker) textsIn(start view) []any {
	var texts []any
	w.visit(start, everyKeyword, func(v view) {
		for _, key := range sortedKeys(v.keywords()) {
			role := v.doc.Role(key)
			// The root's definitions are left out, because compareDefinitions sees them.
			nestedDefinitions := role == schema.Definitions && v.at != ""
			if role == schema.Annotation || nestedDefinitions {
				texts = append(texts, map[string]any{key: v.get(key)})
			}
		}
	})
	return texts
}

// parametersIn returns the properties that a schema declares at any depth. Of those with one name, it keeps the first.
func (w *walker) parametersIn(start view) map[string]view {
	parameters := map[string]view{}
	declares := func(key string) bool { return key != "not" && key != "if" }
	w.visit(start, declares, func(v view) {
		for name := range v.properties() {
			if _, seen := parameters[name]; !seen {
				parameters[name] = v.below("properties", name)
			}
		}
	})
	return parameters
}
