package report

import (
	"strings"
	"unicode/utf8"
)

// minWidth is the narrowest that text is wrapped to, however small the terminal.
const minWidth = 30

// colours holds the terminal's code for each tone.
var colours = map[tone]string{
	faint:        "2",
	strong:       "1",
	removed:      "31",
	inserted:     "32",
	removedWord:  "31;1;4",
	insertedWord: "32;1;4",
	alarming:     "31;1",
	notable:      "33",
}

// A printer writes lines for a terminal or a log.
type printer struct {
	out   strings.Builder
	style Style
	// shown lets a long part of an outline refer to the definition that had it first.
	shown repeats
}

func (p *printer) String() string {
	return p.out.String()
}

// plainText writes lines with no colour and no wrapping.
func plainText(lines []line) string {
	var p printer
	p.print("", lines...)
	return p.String()
}

func (p *printer) blankLine() {
	p.out.WriteByte('\n')
}

// print writes each line after an indent, wrapped to the style's width.
func (p *printer) print(indent string, lines ...line) {
	for _, l := range lines {
		if p.style.Width <= 0 {
			p.printRow(indent, l.gutter, l.spans)
			continue
		}
		width := p.style.Width - len(indent) - utf8.RuneCountInString(l.gutter.text) - len(l.hang)
		gutter := l.gutter
		for _, row := range wrap(l.spans, max(width, minWidth)) {
			p.printRow(indent, gutter, row)
			gutter.text = l.gutter.text + l.hang
		}
	}
}

// printRow writes one row of the screen, which is a whole line or a part of a wrapped one.
func (p *printer) printRow(indent string, gutter span, row []span) {
	// An empty row ends in no spaces.
	if len(row) == 0 {
		gutter.text = strings.TrimRight(gutter.text, " ")
	}
	if len(row) > 0 || gutter.text != "" {
		p.out.WriteString(indent)
	}
	p.printSpan(gutter)
	for _, s := range row {
		p.printSpan(s)
	}
	p.out.WriteByte('\n')
}

func (p *printer) printSpan(s span) {
	if !p.style.Colour || s.tone == normal || s.text == "" {
		p.out.WriteString(s.text)
		return
	}
	p.out.WriteString("\x1b[" + colours[s.tone] + "m" + s.text + "\x1b[0m")
}

// wrap breaks after spaces. What is longer than a row breaks after a comma, or else where the row is full.
func wrap(spans []span, width int) [][]span {
	w := wrapper{width: width}
	for _, s := range spans {
		for word := range strings.SplitAfterSeq(s.text, " ") {
			parts := []string{word}
			if utf8.RuneCountInString(word) > width {
				parts = strings.SplitAfter(word, ",")
			}
			for _, part := range parts {
				w.addWord(s.tone, []rune(part))
			}
		}
	}
	w.endRow()
	return w.rows
}

// A wrapper fills rows of a fixed width.
type wrapper struct {
	width int
	rows  [][]span
	// row is being filled, and has used so many characters.
	row  []span
	used int
}

// addWord starts a new row for a word that does not fit, unless it would not fit there either.
func (w *wrapper) addWord(t tone, word []rune) {
	if w.used+len(word) > w.width && len(word) <= w.width {
		w.endRow()
	}
	for w.used+len(word) > w.width {
		room := w.width - w.used
		w.add(t, word[:room])
		w.endRow()
		word = word[room:]
	}
	w.add(t, word)
}

// add joins text to the span before it if their tone is the same, which saves colour codes.
func (w *wrapper) add(t tone, text []rune) {
	w.used += len(text)
	last := len(w.row) - 1
	if last >= 0 && w.row[last].tone == t {
		w.row[last].text += string(text)
		return
	}
	w.row = append(w.row, t.of(string(text)))
}

func (w *wrapper) endRow() {
	w.rows = append(w.rows, w.row)
	w.row = nil
	w.used = 0
}
