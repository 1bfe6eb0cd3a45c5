package report

import (
	"strings"
	"unicode/utf8"
)

var colours = map[tone]string{
	faint: "2", strong: "1", removed: "31", inserted: "32", removedWord: "31;1;4", insertedWord: "32;1;4", alarming: "31;1", notable: "33",
}

// A printer writes lines for a terminal or a log.
type printer struct {
	strings.Builder
	style Style
}

func (p *printer) print(indent string, lines ...line) {
	for _, l := range lines {
		room := max(p.style.Width-len(indent)-utf8.RuneCountInString(l.gutter.text), 30)
		rows := [][]span{l.spans}
		if p.style.Width > 0 {
			rows = wrap(l.spans, room)
		}
		for _, row := range rows {
			gutter := l.gutter
			if len(row) == 0 {
				gutter.text = strings.TrimRight(gutter.text, " ")
			}
			if len(row) > 0 || gutter.text != "" {
				p.WriteString(indent)
			}
			for _, s := range append([]span{gutter}, row...) {
				p.paint(s)
			}
			p.WriteByte('\n')
		}
	}
}

func (p *printer) paint(s span) {
	if code := colours[s.tone]; p.style.Colour && code != "" && s.text != "" {
		s.text = "\x1b[" + code + "m" + s.text + "\x1b[0m"
	}
	p.WriteString(s.text)
}

// wrap breaks after spaces, and inside a word only if it is longer than a row.
func wrap(spans []span, room int) [][]span {
	rows, used := [][]span{nil}, 0
	add := func(t tone, text string) {
		row := &rows[len(rows)-1]
		if last := len(*row) - 1; last >= 0 && (*row)[last].tone == t {
			(*row)[last].text += text
		} else {
			*row = append(*row, span{t, text})
		}
		used += utf8.RuneCountInString(text)
	}
	for _, s := range spans {
		for word := range strings.SplitAfterSeq(s.text, " ") {
			runes := []rune(word)
			if used > 0 && used+len(runes) > room && len(runes) <= room {
				rows, used = append(rows, nil), 0
			}
			for used+len(runes) > room {
				fits := room - used
				add(s.tone, string(runes[:fits]))
				rows, used, runes = append(rows, nil), 0, runes[fits:]
			}
			add(s.tone, string(runes))
		}
	}
	return rows
}
