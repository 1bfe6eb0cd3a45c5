package report

import (
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	// GitHub refuses a comment of more than 65,536 characters. This limit counts
	// bytes, and leaves room for the closing lines.
	maxCommentBytes = 64_000
	// One finding must not take all of a comment.
	maxBlockBytes       = 8_000
	maxInlineCharacters = 300
	blockWidth          = 100
)

// markdownReport writes a comment for a pull request. A long one folds its details away.
func markdownReport(r result, style Style) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s%s\n\n", phrase("", style.Title, ": "), codeSpan(r.title()))
	fmt.Fprintf(&out, "**%s** %s\n\n", capitalise(r.headline()), r.verdict())
	notes := r.notes(style.Advice)
	for _, note := range notes[:min(len(notes), maxSummaryRows)] {
		fmt.Fprintf(&out, "%s\n\n", inline(note))
	}

	groups := groupEdits(r.findings, style)
	if !r.needsSummary(len(groups)) {
		writeMarkdownGroups(&out, groups, style)
		return out.String()
	}
	writeMarkdownSummary(&out, r)
	out.WriteString("\n<details><summary>Every change</summary>\n\n")
	writeMarkdownGroups(&out, groups, style)
	out.WriteString("</details>\n")
	return out.String()
}

func writeMarkdownSummary(out *strings.Builder, r result) {
	rows, omitted := r.summary()
	for _, row := range rows {
		fmt.Fprintf(out, "- **%s** %s: %s\n", row.class(), inline(row.who(whoWidth)), inline(row.message))
	}
	if omitted > 0 {
		fmt.Fprintf(out, "- and %d more\n", omitted)
	}
}

// writeMarkdownGroups writes groups until the comment is full, and then counts the rest.
func writeMarkdownGroups(out *strings.Builder, groups []group, style Style) {
	for i, g := range groups {
		// Escapes take room too, so they are made before measuring.
		text := safetext.Defuse(markdownHeading(g) + markdownBlock(g, style))
		if out.Len()+len(text) > maxCommentBytes {
			out.WriteString(overflowNote(groups[i:], style.Advice))
			return
		}
		out.WriteString(text)
	}
}

// overflowNote counts the findings that a comment has no room for, and says where to see them.
func overflowNote(rest []group, advice Advice) string {
	findings := 0
	for _, g := range rest {
		findings += len(g)
	}
	// Either of the two may be empty.
	note := phrase(" `", advice.HTML+advice.JSON, "` shows all.")
	if advice.HTML != "" && advice.JSON != "" {
		note = fmt.Sprintf(" `%s` and `%s` show all.", advice.HTML, advice.JSON)
	}
	return fmt.Sprintf("**%s more did not fit in a comment.**%s\n\n", plural(findings, "finding"), note)
}

func markdownHeading(g group) string {
	f := g[0]
	heading := fmt.Sprintf("**%s** %s: %s (`%s`)", g.class(), inline(g.who(whoWidth)), inline(f.Message), f.Rule)
	if place := g.place(); place != "" {
		heading += " at " + codeSpan(place)
	}
	return heading + "\n\n"
}

// markdownBlock puts a group's details into a code block, if it has any.
func markdownBlock(g group, style Style) string {
	p := printer{style: Style{Width: blockWidth}}
	if names := g.hiddenNames(); names != "" {
		p.print("", marked("# ", normal.escape(names)))
	}
	p.print("", detail(g, style)...)
	block := p.String()
	if block == "" {
		return ""
	}
	if len(block) > maxBlockBytes {
		end := strings.LastIndexByte(block[:maxBlockBytes], '\n') + 1
		block = block[:end] + "  … cut short" + phrase("; ", style.Advice.HTML, " shows all") + "\n"
	}
	// Every line has a gutter, but one whose gutter is spaces could still close a short fence.
	fence := "```" + longestBackticks(block)
	return fence + "diff\n" + block + fence + "\n\n"
}

var (
	backticks = lazy.Regexp("`+")
	// plainWords matches text that has no character of Markdown's syntax.
	plainWords = lazy.Regexp(`^[A-Za-z][\w ,.;:()"'/+-]*$`)
	// GitHub also makes links, emoji and emphasis of these, and no backslash prevents it.
	autoMarkup = lazy.Regexp(`(?i)www\.|:\S|gh-\d|\b_|_\b`)
)

// inline writes text as it is where nothing in it can be markup, and as code otherwise.
func inline(text string) string {
	text = clip(text, maxInlineCharacters)
	// The colon in a key's fingerprint is harmless.
	withoutFingerprints := strings.ReplaceAll(text, "SHA256:", "")
	if plainWords().MatchString(text) && !autoMarkup().MatchString(withoutFingerprints) {
		return text
	}
	return codeSpan(text)
}

// codeSpan quotes text with more backticks than it holds in a row.
func codeSpan(text string) string {
	text = clip(safetext.Line(text), maxInlineCharacters)
	quote := "`" + longestBackticks(text)
	if len(quote) > 1 || text == "" {
		text = " " + text + " "
	}
	return quote + text + quote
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
