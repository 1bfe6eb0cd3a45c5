package diff

import (
	"maps"
	"strings"

	"github.com/ssx-mcp/ssx/manifest"
)

// pairRenamed pairs a tool that is gone with a new one that looks like it under another name.
func (m *matcher) pairRenamed() {
	m.pairUnique(byBareName, m.mayBeRename)
	m.pairUnique(byAllButName, m.mayBeRename)
	m.pairUnique(byDescription, m.mayBeEditedRename)
	m.pairUnique(byInputSchema, m.mayBeEditedRename)
}

// mayBeRename requires that the old name is gone and the new one is unique. A
// shared name matters more than a rename, so it is never reported as one.
func (m *matcher) mayBeRename(before, after manifest.Definition) bool {
	return m.nameUses[before.Label()] == 0 && m.nameUses[after.Label()] == 1
}

// mayBeEditedRename is for tools that differ in more than their names. Many
// unrelated tools have equal schemas, so the descriptions must be alike too.
func (m *matcher) mayBeEditedRename(before, after manifest.Definition) bool {
	return m.mayBeRename(before, after) && describedAlike(before, after)
}

// separators stand between the words of a name.
const separators = "_-./: "

// byBareName is the same for addNote, add-note, add_note and AddNote.
func byBareName(d manifest.Definition) string {
	words := strings.FieldsFunc(d.Label(), func(r rune) bool { return strings.ContainsRune(separators, r) })
	return strings.ToLower(strings.Join(words, ""))
}

func byAllButName(d manifest.Definition) string {
	rest := maps.Clone(d)
	delete(rest, "name")
	return byContent(rest)
}

func byDescription(d manifest.Definition) string {
	return strings.Join(wordsOfDescription(d), " ")
}

func byInputSchema(d manifest.Definition) string {
	return fingerprint([]any{d["inputSchema"], d[schemaHashKey]})
}

// describedAlike reports whether two descriptions share at least two thirds of all their words.
func describedAlike(a, b manifest.Definition) bool {
	aWords := descriptionWords(a)
	bWords := descriptionWords(b)
	shared := 0
	for word := range aWords {
		if bWords[word] {
			shared++
		}
	}
	all := len(aWords) + len(bWords) - shared
	return shared > 0 && 3*shared >= 2*all
}

func descriptionWords(d manifest.Definition) map[string]bool {
	words := wordSet{}
	words.add(wordsOfDescription(d))
	return words
}

// wordsOfDescription overlooks letter case, spacing and a last full stop.
func wordsOfDescription(d manifest.Definition) []string {
	description, _ := d["description"].(string)
	return strings.Fields(strings.TrimRight(strings.ToLower(description), ". \n"))
}
