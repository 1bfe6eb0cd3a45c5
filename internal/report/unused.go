package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// isUnusedDefinition reports whether a finding is about a whole one of $defs that nothing refers to.
// Only the message tells it from one of which a part is in use.
func isUnusedDefinition(f *finding.Finding) bool {
	cameOrWent := (f.Before == nil) != (f.After == nil)
	isUnused := strings.HasPrefix(f.Message, "the unused definition ")
	return f.Rule == finding.MetadataChanged && cameOrWent && isUnused && placeOf(f.Path).isDefinition
}

// unusedLines folds unused definitions to their names and their words, since a model still reads those.
func unusedLines(g group) []line {
	var words vocabulary
	for _, f := range g {
		words.addWord(lastKey(f.Path))
	}
	if g[0].After == nil {
		return []line{marked("- ", removed.of(words.String()))}
	}
	for _, f := range g {
		words.addValue(decode(f.After))
	}
	return []line{marked("+ ", inserted.of("their names and words: "+words.String()))}
}

// takeUnused takes out the definitions that the rest of a schema does not lead to.
func takeUnused(rest, definitions map[string]any) map[string]any {
	unused := maps.Clone(definitions)
	for waiting := referencedNames(rest); len(waiting) > 0; {
		name := waiting[0]
		if name == anyName {
			return nil
		}
		waiting = append(waiting[1:], referencedNames(unused[name])...)
		delete(unused, name)
	}
	for name := range unused {
		delete(definitions, name)
	}
	return unused
}

// referencedNames lists the root's definitions that a value refers to.
func referencedNames(value any) []string {
	var names []string
	switch value := value.(type) {
	case map[string]any:
		for _, keyword := range []string{"$ref", "$dynamicRef"} {
			if reference, ok := value[keyword].(string); ok && reference != "#" {
				names = append(names, nameIn(reference))
			}
		}
		for _, member := range value {
			names = append(names, referencedNames(member)...)
		}
	case []any:
		for _, item := range value {
			names = append(names, referencedNames(item)...)
		}
	}
	return names
}

// anyName stands for a reference that could lead to any definition.
const anyName = separator

// nameIn returns the name in a plain reference such as "#/$defs/name".
func nameIn(reference string) string {
	steps := strings.Split(reference, "/")
	if len(steps) < 3 || steps[0] != "#" || strings.ContainsAny(reference, "%~") {
		return anyName
	}
	return steps[2]
}

// schemaWords are the commonest words of JSON Schema itself, which tell a reader nothing.
var schemaWords = []string{
	"$ref", "additionalProperties", "allOf", "anyOf", "array", "boolean", "const", "description", "enum", "format",
	"integer", "items", "null", "number", "object", "oneOf", "properties", "required", "string", "title", "type",
}

// A vocabulary lists the names and strings of some values, each once.
type vocabulary struct {
	words []string
	known map[string]bool
}

func (v *vocabulary) addValue(value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			v.addValue(key)
			v.addValue(value[key])
		}
	case []any:
		for _, item := range value {
			v.addValue(item)
		}
	case string:
		name, isReference := strings.CutPrefix(value, "#/$defs/")
		if isReference || !slices.Contains(schemaWords, value) {
			v.addWord(name)
		}
	}
}

func (v *vocabulary) addWord(word string) {
	if v.known == nil {
		v.known = map[string]bool{}
	}
	if !v.known[word] {
		v.known[word] = true
		v.words = append(v.words, word)
	}
}

// String quotes each text of several words. The result is escaped.
func (v *vocabulary) String() string {
	shown := make([]string, len(v.words))
	for i, word := range v.words {
		shown[i] = safetext.Line(word)
		if word == "" || strings.ContainsAny(word, " ,") {
			shown[i] = safetext.Compact(word)
		}
	}
	return strings.Join(shown, ", ")
}
