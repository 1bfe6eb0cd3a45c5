package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	maxValueLines = 40
	contextLines  = 2
	contextRunes  = 40
	maxWitness    = 300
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

// A span is escaped text.
type span struct {
	tone tone
	text string
}

// A line has a gutter, which repeats where the line wraps. Every line of a
// server's text has one, so that none can pass for ssx's own.
type line struct {
	gutter span
	spans  []span
}

func marked(gutter string, t tone, text string) line { return line{span{t, gutter}, []span{{t, text}}} }

// detail shows a group's values and its witness.
func detail(g group, style Style) []line {
	f := g[0]
	lines := valueLines(f, style)
	if f.Witness != nil {
		lines = append(lines, marked("! ", notable, witness(f, style)))
	}
	if len(lines) > 0 && f.Path != "" && g.varies() {
		lines = append(lines, marked("  ", faint, "(as in "+safetext.Line(subjectName(f))+"; --full shows each)"))
	}
	return lines
}

func (g group) varies() bool {
	return slices.ContainsFunc(g, func(f finding.Finding) bool {
		return !bytes.Equal(f.Before, g[0].Before) || !bytes.Equal(f.After, g[0].After) || !bytes.Equal(f.Witness, g[0].Witness)
	})
}

func witness(f finding.Finding, style Style) string {
	value := compact(decode(f.Witness))
	if !style.Full && len(value) > maxWitness {
		value = fmt.Sprintf("%s (%d bytes; --full shows all)", clip(value, maxWitness/2), len(value))
	}
	if strings.HasPrefix(f.Path, "/outputSchema") {
		return "this result is now possible, and did not fit before: " + value
	}
	return "this call worked, and is now rejected: " + value
}

func valueLines(f finding.Finding, style Style) []line {
	if before, after, ok := texts(f); ok {
		return textLines(before, after, style)
	}
	whole := isWhole(f)
	if definition, ok := decode(f.After).(map[string]any); ok && whole {
		return prefixed("+ ", inserted, outline(definition))
	}
	if definition, ok := decode(f.Before).(map[string]any); ok && whole {
		if !style.Full {
			return []line{marked("  ", faint, "(--full shows what is gone)")}
		}
		return prefixed("- ", removed, outline(definition))
	}
	before, after := layout(f.Before), layout(f.After)
	if strings.Count(before, "\n") == 1 && strings.Count(after, "\n") == 1 {
		return sideLines(compareWords(strings.TrimSpace(before), strings.TrimSpace(after)))
	}
	return jsonLines(compareLines(before, after), style)
}

func prefixed(gutter string, t tone, lines []line) []line {
	for i, l := range lines {
		lines[i].gutter = span{t, gutter + l.gutter.text}
	}
	return lines
}

// textLines marks the changed words in place, unless the text is short or
// mostly new, when it reads better whole.
func textLines(before, after string, style Style) []line {
	pieces := compareWords(before, after)
	kept := 0
	for _, p := range pieces {
		kept += len(p.kept)
	}
	if longest := max(len(before), len(after)); longest <= shortValue {
		return sideLines(compareWords(compact(before), compact(after)))
	} else if 2*kept < min(len(before), len(after)) || kept == 0 {
		return sideLines(pieces)
	}
	lines := []line{{gutter: span{faint, "~ "}}}
	add := func(t tone, text string) {
		lines[len(lines)-1].spans = append(lines[len(lines)-1].spans, span{t, safetext.Line(text)})
	}
	elided := false
	for i, p := range pieces {
		head, tail, cut := context(p.kept, i > 0, p.changed())
		if cut = cut && !style.Full; !cut {
			add(normal, p.kept)
		} else if elided = true; i == 0 {
			add(normal, "…"+tail)
		} else if add(normal, head+"…"); p.changed() {
			lines = append(lines, line{gutter: span{faint, "~ "}})
			add(normal, "…"+tail)
		}
		if p.removed != "" {
			add(removed, "[-"+p.removed+"-]")
		}
		if p.inserted != "" {
			add(inserted, "{+"+p.inserted+"+}")
		}
	}
	if elided {
		lines[len(lines)-1].spans = append(lines[len(lines)-1].spans, span{faint, " (--full shows all)"})
	}
	return lines
}

// context returns the whole words at the ends of kept text that border on a change.
func context(kept string, afterChange, beforeChange bool) (head, tail string, cut bool) {
	if utf8.RuneCountInString(kept) <= 3*contextRunes {
		return "", "", false
	}
	runes := []rune(kept)
	if afterChange {
		head = string(runes[:contextRunes])
		if i := strings.LastIndexByte(head, ' '); i > 0 {
			head = head[:i]
		}
	}
	if beforeChange {
		tail = string(runes[len(runes)-contextRunes:])
		tail = tail[strings.IndexByte(tail[:len(tail)-1], ' ')+1:]
	}
	return head, tail, true
}

// sideLines shows the old text, then the new, with the changed words stressed.
func sideLines(pieces []piece) (lines []line) {
	for _, side := range []struct {
		gutter      string
		tone, words tone
	}{{"- ", removed, removedWord}, {"+ ", inserted, insertedWord}} {
		var spans []span
		for _, p := range pieces {
			changed := p.removed
			if side.tone == inserted {
				changed = p.inserted
			}
			spans = append(spans, span{side.tone, p.kept}, span{side.words, changed})
		}
		lines = append(lines, splitLines(span{side.tone, side.gutter}, spans...)...)
	}
	return lines
}

// splitLines escapes raw spans, and breaks them at line feeds.
func splitLines(gutter span, raw ...span) (lines []line) {
	for _, s := range raw {
		for i, text := range strings.Split(s.text, "\n") {
			if i > 0 || lines == nil && s.text != "" {
				lines = append(lines, line{gutter: gutter})
			}
			if text != "" {
				lines[len(lines)-1].spans = append(lines[len(lines)-1].spans, span{s.tone, safetext.Line(text)})
			}
		}
	}
	return lines
}

func jsonLines(pieces []piece, style Style) (lines []line) {
	add := func(gutter string, t tone, text string, keepFirst, keepLast int) {
		all := strings.Split(text, "\n")
		all = all[:len(all)-1]
		for i, l := range all {
			if hidden := len(all) - keepFirst - keepLast; style.Full || hidden < 2 || i < keepFirst || i >= len(all)-keepLast {
				lines = append(lines, marked(gutter, t, l))
			} else if i == keepFirst {
				lines = append(lines, marked(gutter, faint, fmt.Sprintf("… %d lines; --full shows them", hidden)))
			}
		}
	}
	for _, p := range pieces {
		add("  ", faint, p.kept, contextLines, contextLines)
		add("- ", removed, p.removed, maxValueLines/4, 0)
		add("+ ", inserted, p.inserted, maxValueLines, 0)
	}
	return lines
}
