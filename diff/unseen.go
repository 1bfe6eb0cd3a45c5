package diff

import (
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// reportUnseenWords reports what has new words in it that no edit shows. The walk
// shows all that stands in an edited place, so only a reference can lead to such words.
func (w *walker) reportUnseenWords() {
	if len(w.now.targets) == 0 {
		return
	}
	known := wordSet{}
	w.visitReadParts(w.old, func(_ string, words []string, _ any) { known.add(words) })
	for _, e := range w.edits {
		known.addShown(e.change)
		for _, c := range e.inside {
			if survivesBreak(c) {
				known.addShown(c)
			}
		}
	}
	w.visitReadParts(w.now, func(path string, words []string, value any) {
		if known.add(words) {
			c := change{path: path, before: absent, after: value}
			w.report(c.as(finding.MetadataChanged, w.about(subject{}, "a reference brings new words into use")))
		}
	})
}

// A wordSet holds whole strings: names, descriptions, values and the like.
type wordSet map[string]bool

// add reports whether any of the words is new.
func (set wordSet) add(words []string) bool {
	before := len(set)
	for _, word := range words {
		set[word] = true
	}
	return len(set) > before
}

func (set wordSet) addShown(c change) {
	keys := pointer.Keys(c.path)
	set.add(keys)
	set.add(wordsIn(c.after))
	if len(keys) > 0 {
		set.add(wordsOfMember(keys[len(keys)-1], c.after))
	}
}

// visitReadParts calls see for each part of a version that may hold the server's
// own words. It passes over unused definitions, and names that JSON Schema has fixed.
func (w *walker) visitReadParts(in *version, see func(path string, words []string, value any)) {
	starts := []view{in.root}
	for _, at := range sortedKeys(in.targets) {
		starts = append(starts, view{doc: in.root.doc, at: at, node: in.targets[at]})
	}
	w.visit(starts, everyKeyword, func(v view) {
		if v.keywords() == nil {
			see(v.at, wordsIn(v.node), v.node)
		}
		for _, key := range sortedKeys(v.keywords()) {
			value := v.get(key)
			switch role := v.doc.Role(key); {
			case role == schema.Annotation:
				see(v.pointer(key), append(wordsIn(value), key), value)
			case role == schema.Constraint:
				see(v.pointer(key), wordsOfMember(key, value), value)
			case role == schema.Members && isObject(value):
				for _, name := range sortedKeys(asObject(value)) {
					member := v.below(key, name)
					see(member.at, []string{name}, member.node)
				}
			case role != schema.Subschema && isList(value) != (role == schema.Branches), !isList(value) && !isObject(value):
				see(v.pointer(key), wordsIn(value), value) // It is ill-formed, so visit does not enter it.
			}
		}
	})
}

// wordsIn returns every key and every string in a value.
func wordsIn(value any) []string {
	var words []string
	switch value := value.(type) {
	case string:
		words = append(words, value)
	case []any:
		for _, item := range value {
			words = append(words, wordsIn(item)...)
		}
	case map[string]any:
		for key, member := range value {
			words = append(words, key)
			words = append(words, wordsOfMember(key, member)...)
		}
	}
	return words
}

// wordsOfMember is wordsIn, except that a reference is read as the names in it, which a path may show.
func wordsOfMember(key string, value any) []string {
	ref, isText := value.(string)
	if key != "$ref" || !isText {
		return wordsIn(value)
	}
	return pointer.Keys("/" + strings.TrimPrefix(ref, "#/"))
}
