package report

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

var stateTones = map[ServerState]tone{
	Untrusted: alarming, Drift: alarming, Unpinned: notable, Unreachable: notable, Unchecked: notable, Clean: inserted,
}

// Text writes a table for people, without the warnings.
func (s Status) Text(style Style) string {
	var header []span
	for _, title := range []string{"SERVER", "STATE", "CHECKED (UTC)", "VERSION", "TOOLS", "APPROVED", "CLIENTS"} {
		header = append(header, faint.of(title))
	}
	rows := [][]span{header}
	for _, server := range s.Servers {
		rows = append(rows, server.cells())
	}
	alignColumns(rows)

	p := printer{style: style}
	p.printRow("", span{}, rows[0])
	for i, server := range s.Servers {
		p.printRow("", span{}, rows[i+1])
		for _, note := range server.notes() {
			p.print("  ", lineOf(faint.escape(note)))
		}
	}
	p.blankLine()
	p.print("", lineOf(strong.of(s.headline())))
	return safetext.Defuse(p.String())
}

func (s ServerStatus) cells() []span {
	var clients []string
	for _, client := range s.Clients {
		clients = append(clients, fmt.Sprintf("%s (%s)", client.Name, client.Guarding))
	}
	cells := []span{strong.escape(s.Name), stateTones[s.State].of(string(s.State))}
	for _, text := range []string{s.checked(), s.version(), s.tools(), s.approved(), strings.Join(clients, ", ")} {
		cells = append(cells, normal.escape(cmp.Or(text, "-")))
	}
	return cells
}

// alignColumns pads each cell but the last of its row. One very long cell does not widen its column.
func alignColumns(rows [][]span) {
	const widest = 60
	for column := range len(rows[0]) - 1 {
		width := 0
		for _, row := range rows {
			if n := utf8.RuneCountInString(row[column].text); n <= widest {
				width = max(width, n)
			}
		}
		for _, row := range rows {
			row[column].text = fmt.Sprintf("%-*s  ", width, row[column].text)
		}
	}
}

// headline counts the servers in each state, and those that a client runs without guard.
func (s Status) headline() string {
	var counts []string
	for _, state := range ServerStates {
		if n := s.countIn(state); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, state))
		}
	}
	headline := plural(len(s.Servers), "server") + phrase(": ", strings.Join(counts, ", "), "") + "."
	if n := s.count(ServerStatus.isExposed); n > 0 {
		headline += fmt.Sprintf(" Not behind guard in every client: %d.", n)
	}
	return headline
}
