package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// GitHub refuses a comment of more than 65,536 characters. This counts bytes,
// and leaves room for the closing lines.
const (
	commentLimit = 64_000
	maxBlock     = 8_000
)

func markdown(r result, style Style) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s: %s\n\n**%s** %s\n\n", style.Title, code(r.title()), capitalised(r.headline()), r.verdict())
	for _, standing := range r.standings()[:min(len(r.standings()), summaryRows)] {
		fmt.Fprintf(&out, "%s\n\n", inline(standing))
	}
	groups := edits(r.Findings, style)
	if r.complete() && len(groups) > withoutSummary {
		shown, omitted := summary(r.Findings, summaryRows)
		for _, g := range shown {
			fmt.Fprintf(&out, "- **%s** %s: %s\n", g.class(), inline(g.who(60)), inline(g.message))
		}
		if omitted > 0 {
			fmt.Fprintf(&out, "- and %d more\n", omitted)
		}
		out.WriteString("\n<details><summary>Every change</summary>\n\n")
		out.WriteString(markdownGroups(groups, commentLimit-out.Len(), style) + "</details>\n")
	} else {
		out.WriteString(markdownGroups(groups, commentLimit-out.Len(), style))
	}
	return out.String()
}

func markdownGroups(groups []group, room int, style Style) string {
	var out strings.Builder
	for i, g := range groups {
		block := safetext.Defuse(markdownGroup(g, style))
		if out.Len()+len(block) > room {
			left := 0
			for _, g := range groups[i:] {
				left += len(g)
			}
			fmt.Fprintf(&out, "**%s more did not fit in a comment.** `--format html` and `--format json` show all.\n\n", plural(left, "finding"))
			break
		}
		out.WriteString(block)
	}
	return out.String()
}

func markdownGroup(g group, style Style) string {
	f := g[0]
	heading := fmt.Sprintf("**%s** %s: %s (`%s`)", g.class(), inline(g.who(60)), inline(f.Message), f.Rule)
	if at := cmp.Or(g.places(), f.Path); at != "" {
		heading += " at " + code(at)
	}
	p := printer{style: Style{Width: 100}}
	if names := strings.Join(g.names(), ", "); names != g.who(60) {
		p.print("", marked("# ", normal, safetext.Line(names)))
	}
	p.print("", detail(g, style)...)
	block := p.String()
	if block == "" {
		return heading + "\n\n"
	}
	if len(block) > maxBlock {
		block = block[:strings.LastIndexByte(block[:maxBlock], '\n')+1] + "  … cut short; --format html shows all\n"
	}
	// No line of the block is without a gutter, but one of spaces could still close a short fence.
	fence := "```" + longestRun(block)
	return heading + "\n\n" + fence + "diff\n" + block + fence + "\n\n"
}

var (
	backticks = lazy.Regexp("`+")
	// GitHub makes links, mentions and emoji of text that no backslash can protect.
	inert    = lazy.Regexp(`^[A-Za-z][\w ,.;:()"'/+-]*$`)
	linkable = lazy.Regexp(`(?i)www\.|:\S|gh-\d|\b_|_\b`)
)

// inline writes text as it is where nothing in it can be markup, and as code otherwise.
func inline(text string) string {
	if text = clip(text, 300); inert().MatchString(text) && !linkable().MatchString(strings.ReplaceAll(text, "SHA256:", "")) {
		return text
	}
	return code(text)
}

func code(text string) string {
	text = clip(safetext.Line(text), 300)
	ticks := "`" + longestRun(text)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func longestRun(text string) (longest string) {
	for _, run := range backticks().FindAllString(text, -1) {
		longest = max(longest, run)
	}
	return longest
}

func capitalised(sentence string) string { return strings.ToUpper(sentence[:1]) + sentence[1:] }
