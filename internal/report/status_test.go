package report

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
)

// manyServers has drift on the first 250, and a client without guard on every tenth.
func manyServers(n int) Status {
	var status Status
	for i := range n {
		server := ServerStatus{
			Name:    fmt.Sprintf("server-%05d", i),
			State:   Clean,
			Pin:     &PinStatus{Version: "1.0.0", Approvers: []review.Signer{{Key: make([]byte, 32), Name: "Ann"}}},
			Clients: []ClientStatus{{Name: "cursor", Guarding: Guarded}},
		}
		if i < 250 {
			server.State = Drift
		}
		if i%10 == 0 {
			server.Clients = append(server.Clients, ClientStatus{Name: "zed", Guarding: Observed})
		}
		status.Servers = append(status.Servers, server)
	}
	return status
}

func TestTheListIsFilteredAndPaged(t *testing.T) {
	status := manyServers(10_000)
	row := regexp.MustCompile(`href="server\?name=server-(\d+)"`)
	nextLink := regexp.MustCompile(`rel="next" href="([^"]*)"`)
	for _, test := range []struct {
		query, rows, next string
	}{
		{"", "100 from 00000", "?page=2"},
		{"page=100", "100 from 09900", ""},
		{"page=101", "100 from 09900", ""},
		{"page=-1", "100 from 00000", "?page=2"},
		{"page=99999999999999999999", "100 from 09900", ""},
		{"page=two", "100 from 00000", "?page=2"},
		{"show=drift&page=2", "100 from 00100", "?page=3&show=drift"},
		{"show=drift&page=3", "50 from 00200", ""},
		{"show=no-guard&page=10", "100 from 09000", ""},
		{"q=ZED+ann&show=clean", "100 from 00250", "?page=2&q=ZED+ann&show=clean"},
		{"q=07777", "1 from 07777", ""},
		{"q=07777+zed", "none", ""},
		{"show=other", "none", ""},
	} {
		query, _ := url.ParseQuery(test.query)
		page := status.ListPage(query, time.Now())
		rows := "none"
		if found := row.FindAllStringSubmatch(page, -1); found != nil {
			rows = fmt.Sprint(len(found), " from ", found[0][1])
		}
		next := ""
		if found := nextLink.FindStringSubmatch(page); found != nil {
			next = html.UnescapeString(found[1])
		}
		if rows != test.rows || next != test.next {
			t.Errorf("%q gave the rows %s and the link %q", test.query, rows, next)
		}
	}
}

func TestTextInAStatusStaysText(t *testing.T) {
	const text = "<b>\x1b[2J\u202e\n::error::x"
	signers := []review.Signer{{Key: make([]byte, 32), Name: text}}
	server := ServerStatus{
		Name: text, State: Drift, Why: text,
		Pin:     &PinStatus{Version: text, Approvers: signers},
		Check:   &CheckStatus{Scanned: true, Version: text + "2"},
		Clients: []ClientStatus{{Name: "zed", Place: text, Guarding: Differs, Why: text}},
	}
	status := Status{Servers: []ServerStatus{server}, Warnings: []string{text}}
	log := &review.Log{Result: &review.Result{}, Links: []review.Link{{Version: text, Reason: text, Signers: signers}}}
	pages := status.ListPage(url.Values{"q": {text}}, time.Now()) +
		status.ListPage(url.Values{"show": {text}}, time.Now()) +
		status.ListPage(nil, time.Now()) +
		status.ServerPage(server, ServerDetails{Log: log}, time.Now()) +
		status.ServerPage(server, ServerDetails{LogErr: fmt.Errorf("%s", text)}, time.Now())
	for name, output := range map[string]string{"text": status.Text(Style{}), "JSON": status.JSON(), "HTML": pages} {
		if strings.ContainsAny(output, "\x1b\u202e") || strings.Contains(output, "\n::error") {
			t.Errorf("the %s is not safe:\n%s", name, output)
		}
	}
	if strings.Contains(pages, "<b>\\") || !strings.Contains(pages, "&lt;b&gt;\\") {
		t.Errorf("markup is not escaped:\n%s", pages)
	}
	var decoded struct{ Servers []struct{ Name string } }
	if err := json.Unmarshal([]byte(status.JSON()), &decoded); err != nil || decoded.Servers[0].Name != text {
		t.Errorf("got %q and %v", decoded, err)
	}
}

func BenchmarkFiltering10000Servers(b *testing.B) {
	status := manyServers(10_000)
	for b.Loop() {
		status.ListPage(url.Values{"q": {"zed ann"}}, time.Now())
	}
}
