package report

import (
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// maxInlineCharacters is how much of one text a line of Markdown or a row shows.
const maxInlineCharacters = 300

var (
	backticks = lazy.Regexp("`+")
	// plainWords matches text that has no character of Markdown's syntax.
	plainWords = lazy.Regexp(`^(\d+ )?[A-Za-z][\w ,.;:()"'/+→-]*$`)
	// GitHub also makes links, emoji and emphasis of these, and no backslash prevents it.
	autoMarkup = lazy.Regexp(`(?i)www\.|:\S|gh-\d|\b_|_\b`)
)

// inline writes text as it is where nothing in it can be markup, and as code otherwise.
func inline(text string) string {
	return inlineUpTo(text, maxInlineCharacters)
}

// inlineUpTo is [inline] with another limit on the number of characters.
func inlineUpTo(text string, limit int) string {
	text = clip(text, limit)
	// The colon in a key's fingerprint is harmless.
	withoutFingerprints := strings.ReplaceAll(text, "SHA256:", "")
	if plainWords().MatchString(text) && !autoMarkup().MatchString(withoutFingerprints) {
		return text
	}
	return quoteAsCode(safetext.Line(text))
}

// codeSpan writes the start of a text as code.
func codeSpan(text string) string {
	return quoteAsCode(safetext.Line(clip(text, maxInlineCharacters)))
}

// quoteAsCode quotes an escaped text with more backticks than it holds in a row.
func quoteAsCode(text string) string {
	marks := "`" + longestBackticks(text)
	if len(marks) > 1 || text == "" {
		text = " " + text + " "
	}
	return marks + text + marks
}

// longestBackticks returns the longest run of backticks in a text.
func longestBackticks(text string) string {
	longest := ""
	for _, run := range backticks().FindAllString(text, -1) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}
