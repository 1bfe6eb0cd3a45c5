package report

import (
	"fmt"
	"slices"
	"strings"
)

// codeLines shows the lines that changed, with a few around them.
func codeLines(pieces []piece, style Style) []line {
	var lines []line
	for _, p := range pieces {
		lines = append(lines, shortened(block(faint.of("  "), p.kept), contextLines, contextLines, style)...)
		lines = append(lines, shortened(block(removed.of("- "), p.removed), maxRemovedLines, 0, style)...)
		lines = append(lines, block(inserted.of("+ "), packed(p.inserted, style))...)
	}
	return lines
}

// block puts a gutter before each line of an escaped text.
func block(gutter span, text string) []line {
	var lines []line
	for part := range strings.Lines(text) {
		lines = append(lines, marked(gutter.text, gutter.tone.of(strings.TrimSuffix(part, "\n"))))
	}
	return lines
}

// shortened keeps the first and the last few lines, and puts a count in place of the others.
func shortened(lines []line, first, last int, style Style) []line {
	hidden := len(lines) - first - last
	// A note in place of one line would save nothing.
	if style.Full || hidden < 2 {
		return lines
	}
	note := fmt.Sprintf("… %d lines%s", hidden, phrase("; ", style.Advice.Full, " shows them"))
	middle := marked(lines[first].gutter.text, faint.of(note))
	return slices.Concat(lines[:first], []line{middle}, lines[first+hidden:])
}

// packed joins all but the first lines of a long text into one, so that it is short and loses no word.
func packed(text string, style Style) string {
	if style.Full || style.AllNewText || strings.Count(text, "\n") <= 2*maxInsertedLines {
		return text
	}
	var out strings.Builder
	number := 0
	for part := range strings.Lines(text) {
		if number < maxInsertedLines {
			out.WriteString(part)
		} else {
			out.WriteString(strings.TrimSpace(part) + " ")
		}
		number++
	}
	return strings.TrimSuffix(out.String(), " ")
}
