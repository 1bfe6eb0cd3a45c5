package diff

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
)

// These limits keep a message to about one line.
const (
	maxQuotedBytes = 32
	maxListedWords = 5
)

// describe says how the value with this label changed, and quotes it where it is short.
func describe(label string, before, after any) string {
	oldText := quoteShort(before)
	newText := quoteShort(after)
	switch {
	case before == absent && newText != "":
		return label + " is now " + newText
	case before == absent:
		return label + " was added"
	case after == absent && oldText != "":
		return label + " is no longer " + oldText
	case after == absent:
		return label + " was removed"
	case oldText != "" && newText != "":
		return fmt.Sprintf("%s changed from %s to %s", label, oldText, newText)
	}
	return label + " changed"
}

// quoteShort returns a value as JSON, or "" if it is absent, an object or long.
func quoteShort(v any) string {
	if v == absent || isObject(v) {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(canon.Normalize(v))
	if err != nil || text.Len() > maxQuotedBytes {
		return ""
	}
	return strings.TrimSpace(text.String())
}

// joinWords lists words for a sentence: "a, b and c", or "a, b, c, d and 9 more".
func joinWords(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	if len(words) > maxListedWords {
		shown := words[:maxListedWords-1]
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(words)-len(shown))
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
