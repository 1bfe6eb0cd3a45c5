package scan

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

func TestCookies(t *testing.T) {
	for name, c := range map[string]struct {
		given string   // by the user
		set   []string // by the first response
		want  string   // in every later request
	}{
		"go back":                 {"", []string{"node=a; Path=/", "pool=b"}, "pool=b; node=a"},
		"join the user's":         {"team=ours", []string{"node=a"}, "team=ours; node=a"},
		"give way to the user's":  {"node=b", []string{"node=a"}, "node=b"},
		"keep to their path":      {"", []string{"node=a; Path=/other"}, ""},
		"keep to their domain":    {"", []string{"node=a; Domain=other.example"}, ""},
		"can be taken back again": {"", []string{"node=a", "node=; Max-Age=0"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var mu sync.Mutex
			var sent []string
			inner := mock.New(oneTool).Streamable()
			server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				if len(sent) == 0 {
					w.Header()["Set-Cookie"] = c.set
				}
				sent = append(sent, r.Header.Get("Cookie"))
				mu.Unlock()
				inner.ServeHTTP(w, r)
			}))
			server.URL += "/mcp"
			if c.given != "" {
				server.Header = http.Header{"Cookie": {c.given}}
			}
			// The second scan shows that none outlives its connection.
			for range 2 {
				sent = nil
				if _, err := live(t, server); err != nil {
					t.Fatal(err)
				}
				if sent[0] != c.given || !slices.Equal(slices.Compact(sent[1:]), []string{c.want}) {
					t.Errorf("sent %q, want %q and then %q", sent, c.given, c.want)
				}
			}
		})
	}
}

func TestACookieIsNotQuoted(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "session=hunter2hunter2")
		http.Error(w, "hunter2hunter2 is broken", http.StatusInternalServerError)
	}))
	if got := outcome(live(t, server)); !strings.Contains(got, "[a cookie] is broken") {
		t.Error(got)
	}
}
