package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	// GitHub refuses a comment of more than 65,536 characters. This limit counts
	// bytes, and leaves room for the closing lines.
	maxCommentBytes = 64_000
	// In a comment that overflows, one edit must not take all the room, and neither must the rows.
	maxBlockBytes     = 8_000
	maxRowsBytes      = 24_000
	maxNoteCharacters = 1_000
	maxCommentNotes   = 14
	blockWidth        = 100
)

// A markdownEdit is the heading of a group, and the lines of its code block.
type markdownEdit struct {
	heading, block string
	findings       int
}

// markdownReport writes a comment for a pull request. A long one folds its details away.
func markdownReport(r result, style Style) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s%s\n\n", phrase("", style.Title, ": "), codeSpan(r.titleWithVersions()))
	fmt.Fprintf(&out, "**%s** %s\n\n", capitalise(r.headline()), r.verdict())
	for _, note := range r.fewNotes(maxCommentNotes, style.Advice) {
		fmt.Fprintf(&out, "%s\n\n", inlineUpTo(note, maxNoteCharacters))
	}

	a := r.arrange(style)
	out.WriteString(markdownOverview(a))
	folded := markdownFolded(a.folded, style.Advice)
	room := maxCommentBytes - len(safetext.Defuse(out.String()+folded))
	details, overflow := fitEdits(markdownEdits(r, a, style), room, style.Advice)
	if len(a.overview) == 0 {
		return out.String() + details + overflow + folded
	}
	// The note on what is missing must show without a click.
	return out.String() + folded + overflow + "<details><summary>Each change</summary>\n\n" + details + "</details>\n"
}

func markdownOverview(a arrangement) string {
	var out strings.Builder
	for _, row := range a.overview {
		fmt.Fprintf(&out, "- **%s** %s: %s\n", row.class(), markdownNames(row, out.Len()), inline(row.message()))
	}
	if a.omitted > 0 {
		fmt.Fprintf(&out, "- and %d more\n", a.omitted)
	}
	return phrase("", out.String(), "\n")
}

func markdownFolded(rows []row, advice Advice) string {
	var out strings.Builder
	for _, row := range rows {
		names := markdownNames(row, out.Len())
		message := inline(row.foldedMessage())
		fmt.Fprintf(&out, "- %s %s: %s (`%s`)\n", row.class(), names, message, row.group[0].Rule)
	}
	return phrase(foldedHeading(advice)+"\n\n", out.String(), "\n")
}

// markdownNames names what a row is about, as far as the rows before it have left room.
func markdownNames(r row, used int) string {
	names := safetext.Defuse(safetext.Line(r.subjects(whoWidth)))
	room := max(maxRowsBytes-used, maxNameLength)
	if len(names) <= room {
		return inlineUpTo(names, room)
	}
	start := strings.ToValidUTF8(names[:room], "")
	return fmt.Sprintf("%s (%s in all)", inlineUpTo(start+"…", room+1), plural(len(r.names()), r.noun()))
}

func markdownEdits(r result, a arrangement, style Style) []markdownEdit {
	style.Colour = false
	style.Width = blockWidth
	p := printer{style: style}
	var edits []markdownEdit
	for _, g := range a.edits {
		edits = append(edits, p.markdownEdit(g, string(g.class())))
	}
	for _, f := range a.waived {
		e := p.markdownEdit(group{f}, "waived")
		if why := r.whyWaived(f); why != "" {
			e.heading += ". Reason: " + inline(why)
		}
		edits = append(edits, e)
	}
	return edits
}

// markdownEdit starts the block with whatever the heading has no room for.
func (p *printer) markdownEdit(g group, label string) markdownEdit {
	heading := fmt.Sprintf("**%s** %s: %s (`%s`)", label, inline(g.who(whoWidth)), inline(g.message()), g[0].Rule)
	if place := g.place(); place != "" {
		heading += " at " + codeSpan(place)
	}

	p.out.Reset()
	if names := g.hiddenNames(); names != "" {
		p.print("", marked("# ", normal.escape(names)))
	}
	for _, text := range []string{g.message(), g.place()} {
		if utf8.RuneCountInString(text) > maxInlineCharacters {
			p.print("", marked("# ", normal.escape(text)))
		}
	}
	p.print("", p.detail(g)...)
	// Escapes take room too, so they are made before anything is measured.
	return markdownEdit{heading: safetext.Defuse(heading), block: safetext.Defuse(p.String()), findings: len(g)}
}

// fitEdits writes every edit whole if there is room. Otherwise it cuts the long ones, writes
// edits until the comment is full, and returns a note that says so.
func fitEdits(edits []markdownEdit, room int, advice Advice) (text, overflow string) {
	size := 0
	for _, e := range edits {
		size += len(e.String())
	}
	if size > room {
		overflow = overflowNote("Some values", advice)
	}

	var out strings.Builder
	for i, e := range edits {
		if size > room {
			e = e.cutShort(advice)
		}
		if out.Len()+len(e.String()) > room {
			return out.String(), overflowNote(plural(countFindings(edits[i:]), "finding")+" more", advice)
		}
		out.WriteString(e.String())
	}
	return out.String(), overflow
}

func countFindings(edits []markdownEdit) int {
	n := 0
	for _, e := range edits {
		n += e.findings
	}
	return n
}

// overflowNote says what a comment has no room for, and where to see it.
func overflowNote(missing string, advice Advice) string {
	// Either of the two may be empty.
	note := phrase(" `", advice.HTML+advice.JSON, "` shows all.")
	if advice.HTML != "" && advice.JSON != "" {
		note = fmt.Sprintf(" `%s` and `%s` show all.", advice.HTML, advice.JSON)
	}
	return fmt.Sprintf("**%s did not fit in a comment.**%s\n\n", missing, note)
}

func (e markdownEdit) cutShort(advice Advice) markdownEdit {
	if len(e.block) > maxBlockBytes {
		end := strings.LastIndexByte(e.block[:maxBlockBytes], '\n') + 1
		e.block = e.block[:end] + "  … cut short" + phrase("; ", advice.HTML, " shows all") + "\n"
	}
	return e
}

func (e markdownEdit) String() string {
	if e.block == "" {
		return e.heading + "\n\n"
	}
	// Every line has a gutter, but one whose gutter is spaces could still close a short fence.
	fence := "```" + longestBackticks(e.block)
	return e.heading + "\n\n" + fence + "diff\n" + e.block + fence + "\n\n"
}
