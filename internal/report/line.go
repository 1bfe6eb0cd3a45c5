package report

import (
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// A tone is how a span stands out.
type tone int

const (
	normal tone = iota
	faint
	strong
	removed
	inserted
	removedWord
	insertedWord
	alarming
	notable
)

// of returns a span of text that is already escaped.
func (t tone) of(text string) span {
	return span{tone: t, text: text}
}

// escape returns a span of text that may come from a server.
func (t tone) escape(text string) span {
	return t.of(safetext.Line(text))
}

// classTone shows how much a class should worry the reader.
func classTone(class finding.Class) tone {
	switch class {
	case finding.Cosmetic, finding.Warning:
		return faint
	case finding.Added, finding.Compatible:
		return inserted
	case finding.Text, finding.Unknown:
		return notable
	}
	return alarming
}

// A span is text in one tone.
type span struct {
	tone tone
	text string
}

// A line has a gutter, which repeats where the line wraps. Every line of a
// server's text has one, so that none can pass for ssx's own.
type line struct {
	gutter span
	spans  []span
	// hang follows the gutter in each row but the first.
	hang string
}

// lineOf returns a line that has no gutter.
func lineOf(spans ...span) line {
	return line{spans: spans}
}

// marked returns a line whose gutter has the tone of its text.
func marked(gutter string, text span) line {
	return line{gutter: text.tone.of(gutter), spans: []span{text}}
}

// splitLines breaks spans at their line feeds, and escapes them. Spans with no text give no line.
func splitLines(gutter span, unescaped ...span) []line {
	count := 0
	empty := true
	for _, s := range unescaped {
		count += strings.Count(s.text, "\n")
		empty = empty && s.text == ""
	}
	if empty {
		return nil
	}

	lines := make([]line, count+1)
	for i := range lines {
		lines[i].gutter = gutter
	}
	current := 0
	for _, s := range unescaped {
		for part := range strings.Lines(s.text) {
			text, ended := strings.CutSuffix(part, "\n")
			if text != "" {
				lines[current].spans = append(lines[current].spans, s.tone.escape(text))
			}
			if ended {
				current++
			}
		}
	}
	return lines
}
