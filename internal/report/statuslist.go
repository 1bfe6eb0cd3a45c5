package report

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

// rowsPerPage keeps the list small in a browser, however many servers there are.
const rowsPerPage = 100

// showExposed chooses the servers that some client runs without guard.
const showExposed = "no-guard"

// A listFilter is what the query of a URL asks of the list.
type listFilter struct {
	// words must all be in a server's row.
	words string
	// show is a state or showExposed. It is empty for all servers.
	show string
	// page counts from 1.
	page int
}

func (f listFilter) link() string {
	query := url.Values{}
	if f.words != "" {
		query.Set("q", f.words)
	}
	if f.show != "" {
		query.Set("show", f.show)
	}
	if f.page > 1 {
		query.Set("page", strconv.Itoa(f.page))
	}
	return "?" + query.Encode()
}

func (f listFilter) shows(s ServerStatus) bool {
	return f.show == "" || f.show == string(s.State) || f.show == showExposed && s.isExposed()
}

// withWords returns the servers whose row has every one of the words, in any case.
func (s Status) withWords(query string) Status {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return s
	}
	var found Status
	for _, server := range s.Servers {
		text := server.searchText()
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			found.Servers = append(found.Servers, server)
		}
	}
	return found
}

func (s ServerStatus) searchText() string {
	parts := append(s.notes(), s.Name, string(s.State), s.version(), s.approved())
	for _, client := range s.Clients {
		parts = append(parts, client.Name)
	}
	return strings.ToLower(strings.Join(parts, " "))
}

type htmlList struct {
	Headline    string
	Words, Show string
	Choices     []htmlChoice
	Rows        []htmlStatusRow
	// Range says which of the matching servers the rows are. Previous and Next are links, or empty.
	Range, Previous, Next string
}

// An htmlChoice is a link that narrows the list.
type htmlChoice struct {
	Show, Label, Link string
	Count             int
	IsCurrent         bool
}

// ListPage returns one page of the list of servers. The query is that of one of its own links, or of its form.
func (s Status) ListPage(query url.Values, readAt time.Time) string {
	filter := listFilter{words: clip(query.Get("q"), 200), show: query.Get("show")}
	filter.page, _ = strconv.Atoi(query.Get("page")) // Anything else leads to the first page.

	found := s.withWords(filter.words)
	list := &htmlList{
		Headline: s.headline(),
		Words:    safetext.Line(filter.words),
		Show:     safetext.Line(filter.show),
		Choices:  found.choices(filter),
	}
	var matching []ServerStatus
	for _, server := range found.Servers {
		if filter.shows(server) {
			matching = append(matching, server)
		}
	}
	list.setRows(matching, filter)

	page := s.page("Servers", readAt)
	page.List = list
	return page.render()
}

// choices leaves out those that would show nothing.
func (s Status) choices(current listFilter) []htmlChoice {
	all := []htmlChoice{{Label: "all"}}
	for _, state := range ServerStates {
		all = append(all, htmlChoice{Show: string(state), Label: string(state)})
	}
	all = append(all, htmlChoice{Show: showExposed, Label: "not behind guard"})

	var offered []htmlChoice
	for _, choice := range all {
		filter := listFilter{words: current.words, show: choice.Show}
		choice.Link = filter.link()
		choice.Count = s.count(filter.shows)
		choice.IsCurrent = choice.Show == current.show
		if choice.Count > 0 || choice.IsCurrent {
			offered = append(offered, choice)
		}
	}
	return offered
}

func (l *htmlList) setRows(servers []ServerStatus, filter listFilter) {
	pages := (len(servers) + rowsPerPage - 1) / rowsPerPage
	page := max(1, min(filter.page, pages))
	start := (page - 1) * rowsPerPage
	end := min(start+rowsPerPage, len(servers))
	for _, server := range servers[start:end] {
		l.Rows = append(l.Rows, newHTMLStatusRow(server))
	}
	if pages > 1 {
		l.Range = fmt.Sprintf("%d to %d of %d", start+1, end, len(servers))
	}
	if page > 1 {
		filter.page = page - 1
		l.Previous = filter.link()
	}
	if page < pages {
		filter.page = page + 1
		l.Next = filter.link()
	}
}
