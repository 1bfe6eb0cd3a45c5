package mcpclient

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

func TestMain(m *testing.M) {
	if os.Getenv("TEST_SERVER") != "" {
		mock.Main()
		return
	}
	m.Run()
}

// serveEverywhere starts a script on each transport.
func serveEverywhere(t *testing.T, script string) map[string]Server {
	path := filepath.Join(t.TempDir(), "script")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	serve := func(handler http.Handler) Server {
		web := httptest.NewServer(handler)
		t.Cleanup(web.Close)
		return Server{URL: web.URL}
	}
	return map[string]Server{
		"stdio": {Command: []string{os.Args[0], path}, Env: []string{"TEST_SERVER=1"}},
		"http":  serve(mock.New(script).Streamable()),
		"sse":   serve(mock.New(script).SSE("")),
	}
}

func TestAnOversizedListFailsAloneOnALastingConnection(t *testing.T) {
	script := strings.ReplaceAll(`
tools/list
 result {"tools":[{"name":"PADDING"}],"nextCursor":"2"}
tools/list "2"
 result {"tools":[{"name":"PADDING"}]}
tools/call
 result {"content":["PADDING","PADDING","PADDING","PADDING"]}
`, "PADDING", strings.Repeat("x", 1000))
	tools := Lists[len(Lists)-1]

	for transport, server := range serveEverywhere(t, script) {
		var limit atomic.Int32
		client := Client{
			ListLimit: func() int { return int(limit.Load()) },
			Receive:   func(*Session, *jsonrpc.Request) {},
		}
		err := Use(t.Context(), server, client, func(session *Session) error {
			limit.Store(1500)
			_, _, err := tools.Fetch(t.Context(), session)
			if !strings.Contains(fmt.Sprint(err), "limit of 1500 bytes") {
				t.Errorf("%s: two pages pass a limit that holds one: %v", transport, err)
			}
			if _, err := session.Call(t.Context(), "tools/call", nil); err != nil {
				return err
			}
			// Each listing has the whole limit, as it is at that time.
			limit.Store(2500)
			for range 2 {
				if _, _, err := tools.Fetch(t.Context(), session); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			t.Errorf("%s: %v", transport, err)
		}
	}
}

func TestAHugeListOnStdioIsNotKept(t *testing.T) {
	const size = 32 << 20
	script := "tools/list\n result {\"tools\":[{\"name\":\"" + strings.Repeat("x", size) + "\"}]}\ntools/call\n result {}\n"
	server := serveEverywhere(t, script)["stdio"]
	client := Client{ListLimit: func() int { return 1 << 20 }, Receive: func(*Session, *jsonrpc.Request) {}}
	err := Use(t.Context(), server, client, func(session *Session) error {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := Lists[len(Lists)-1].Fetch(t.Context(), session)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !strings.Contains(fmt.Sprint(err), "limit of 1 MiB") || allocated > size/2 {
			t.Errorf("it took %d bytes to end with %v", allocated, err)
		}
		_, err = session.Call(t.Context(), "tools/call", nil)
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
