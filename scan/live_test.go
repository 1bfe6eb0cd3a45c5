package scan

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
	"github.com/ssx-mcp/ssx/manifest"
)

func TestMain(m *testing.M) {
	switch os.Getenv("TEST_SERVER") {
	case "scripted":
		mock.Main()
	case "sdk":
		_ = sdkServer().Run(context.Background(), &mcp.StdioTransport{})
	default:
		m.Run()
	}
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func stdio(t *testing.T, script string) Server {
	return Server{Command: []string{os.Args[0], write(t, "script", script)}, Env: []string{"TEST_SERVER=scripted"}}
}

func serve(t *testing.T, handler http.Handler) Server {
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return Server{URL: web.URL + "/v1"}
}

var transports = map[string]func(*testing.T, string) Server{
	"stdio": stdio,
	"http":  func(t *testing.T, script string) Server { return serve(t, mock.New(script).Streamable()) },
	"sse":   func(t *testing.T, script string) Server { return serve(t, mock.New(script).SSE("")) },
}

func live(t *testing.T, server Server) (*manifest.Surface, error) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	return Live(ctx, server, Options{})
}

// outcome is the tools' names in brackets, or the error.
func outcome(s *manifest.Surface, err error) string {
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, tool := range s.Tools {
		names = append(names, tool.Name())
	}
	return fmt.Sprint(names, " ", s.Protocol)
}

// page is an action that answers with the named tools, and a cursor in JSON if one is given.
func page(names, cursor string) string {
	var tools []string
	for name := range strings.FieldsSeq(names) {
		tools = append(tools, `{"name":"`+name+`"}`)
	}
	if cursor != "" {
		cursor = `,"nextCursor":` + cursor
	}
	return "\n result {\"tools\":[" + strings.Join(tools, ",") + "]" + cursor + "}\n"
}

const (
	first  = "tools/list"
	second = `tools/list "2"`
	empty  = `tools/list ""`
	notice = "\n send {\"jsonrpc\":\"2.0\",\"method\":\"notifications/tools/list_changed\"}"

	discoverable = "server/discover\n result {\"supportedVersions\":[\"2026-07-28\"],\"capabilities\":{}}\n"
	modern       = discoverable + "initialize\n error -32601\n"
)

var oneTool = first + page("a", "")

func greeting(version string) string {
	return "initialize\n result {\"protocolVersion\":\"" + version + "\",\"serverInfo\":{\"version\":2}}\n"
}

// run scans the server of each case, which is a script and a part of the outcome.
func run(t *testing.T, start func(*testing.T, string) Server, cases map[string][2]string) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := outcome(live(t, start(t, c[0]))); !strings.Contains(got, c[1]) {
				t.Errorf("got %s, want %s", got, c[1])
			}
		})
	}
}

func TestOnEveryTransport(t *testing.T) {
	cases := map[string][2]string{
		"pages":                     {first + page("a", `"2"`) + second + page("b", "null"), "[a b]"},
		"an empty first page":       {first + page("", `"2"`) + second + page("b", ""), "[b]"},
		"an empty cursor goes on":   {first + page("a", `""`) + empty + page("b", `"2"`) + second + page("c", `""`), "[a b c]"},
		"an empty cursor restarts":  {first + page("a", `"2"`) + second + page("b", `""`), "[a b]"},
		"and in another order":      {first + page("a b", `""`) + empty + page("b a", `""`), "[a b]"},
		"an empty cursor is wrong":  {first + page("a", `""`) + empty + "\n error -32602", "[a]"},
		"no tools":                  {"", "[]"},
		"a change while listing":    {first + notice + page("a", "") + first + page("a b", ""), "[a b]"},
		"a notice with every list":  {first + notice + page("a", ""), "[a]"},
		"requests come first":       {first + "\n ask roots/list\n ask vendor/x" + page("a", ""), "[a]"},
		"only the newest protocol":  {modern + oneTool, "[a] 2026-07-28"},
		"a counter-offer":           {"initialize\n error -32602,\"data\":{\"supported\":[\"2024-11-05\"]}\n" + greeting("2024-11-05") + oneTool, "[a] 2024-11-05"},
		"an unknown protocol":       {greeting("2099-01-01"), "unknown protocol version"},
		"a cursor that repeats":     {first + page("a", `"2"`), "repeats a cursor"},
		"a cursor that is a number": {first + page("a", "2"), "nextCursor is not a string"},
		"an error at once":          {first + "\n error -32603", "tools/list: the server answered with error -32603: the mock says no"},
		"not found on page 2":       {first + page("a", `"2"`) + second + "\n error -32601", "page 2 of tools/list"},
		"an error for prompts":      {"prompts/list\n error -32603\n" + oneTool, "prompts/list"},
		"no array":                  {first + "\n result {}", "no tools array"},
		"null":                      {first + "\n result null", "tools/list: the result is"},
		"input required":            {first + "\n result {\"resultType\":\"input_required\",\"tools\":[]}", "not a complete"},
		"a nameless tool":           {first + "\n result {\"tools\":[{}]}", "/tools/0 has no name"},
		"a repeated key":            {first + "\n result {\"tools\":[],\"tools\":[]}", "repeated key"},
		"deep":                      {first + "\n result " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "limit"},
		"deeper than the SDK reads": {first + "\n result " + strings.Repeat("[", 20000) + strings.Repeat("]", 20000), "limit"},
	}
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		cases[version] = [2]string{greeting(version) + oneTool, "[a] " + version}
	}
	for name, start := range transports {
		t.Run(name, func(t *testing.T) { run(t, start, cases) })
	}
}

func TestStdioServers(t *testing.T) {
	run(t, stdio, map[string][2]string{
		"a byte order mark":       {first + "\n send \ufeff{\"id\":$ID,\"result\":{\"tools\":[]},\"jsonrpc\":\"2.0\"}\r", "[]"},
		"a batch":                 {first + "\n send [{\"jsonrpc\":\"2.0\",\"id\":$ID,\"result\":{\"tools\":[{\"name\":\"a\"}]}}]", "[a]"},
		"discover is ignored":     {"server/discover\n" + oneTool, "[a] 2025-11-25"},
		"discover hangs it":       {"server/discover\n sleep 1h\n" + oneTool, "[a] 2025-11-25"},
		"discover ends it":        {"server/discover\n exit 1\n" + oneTool, "[a] 2025-11-25"},
		"an error without an id":  {"server/discover\n send {\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32600,\"message\":\"?\"}}\n" + oneTool, "[a]"},
		"a slow start":            {"start\n sleep 7s\n" + discoverable + oneTool, "[a] 2026-07-28"},
		"an exit between pages":   {first + page("a", `"2"`) + second + "\n stderr out of memory\n exit 3", "(exit status 3)\nIts last lines on stderr:\n  | out of memory"},
		"a reply that is no JSON": {first + "\n result {\"tools\":[NaN]}", "(/result/tools/0): invalid character 'N'"},
		"two results":             {first + "\n result {\"tools\":[]},\"result\":{\"tools\":[]}", "repeated key"},
		"pages without end":       {first + "\n count", "limit of 10000"},
		"a line without end":      {first + "\n flood", "limit of 128 MiB"},
	})
}

func TestHTTPServers(t *testing.T) {
	run(t, transports["http"], map[string][2]string{
		"discover is ignored":             {"server/discover\n" + oneTool, "[a] 2025-11-25"},
		"discover is a bad request":       {"server/discover\n status 400\n" + oneTool, "[a]"},
		"no credentials":                  {"initialize\n status 401", "HTTP 401 Unauthorized; give valid credentials"},
		"an outage is not an end":         {first + page("a", `""`) + empty + "\n status 503", "HTTP 503"},
		"a missing page is no empty list": {first + "\n status 404", "HTTP 404"},
		"an event without end":            {first + "\n flood", "limit of 128 MiB"},
	})
}

func sdkServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sdk", Version: "3"}, &mcp.ServerOptions{Instructions: "Hi", PageSize: 1})
	for _, name := range []string{"a", "b"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object"}}, nil)
	}
	server.AddPrompt(&mcp.Prompt{Name: "p"}, nil)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "t", URITemplate: "note://{id}"}, nil)
	server.AddResource(&mcp.Resource{Name: "r", URI: "note://1"}, nil)
	return server
}

func TestServersOnTheSDK(t *testing.T) {
	get := func(*http.Request) *mcp.Server { return sdkServer() }
	for name, server := range map[string]Server{
		"stdio 2026-07-28":     {Command: os.Args[:1], Env: []string{"TEST_SERVER=sdk"}},
		"stateless 2026-07-28": serve(t, mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})),
		"sessions 2025-11-25":  serve(t, mcp.NewStreamableHTTPHandler(get, nil)),
		"sse 2025-11-25":       serve(t, mcp.NewSSEHandler(get, nil)),
	} {
		s, err := Live(t.Context(), server, Options{Resources: true})
		if err != nil || sections(s) != "22111" || s.Server.Name != "sdk" || !strings.HasSuffix(name, s.Protocol) {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
}

func TestDefinitionsAreKeptAsSent(t *testing.T) {
	tools := `[{"name":"a","Name":1,"vendor":{"n":9223372036854775807},"annotations":{"readOnlyHint":false,"x":null},` +
		`"inputSchema":{"properties":{"p":{"x-mcp-header":"not a token"}}},"description":"` + strings.Repeat("x", 17<<20) + `"}]`
	script := first + "\n result {\"tools\":@" + write(t, "tools.json", tools) + "}"
	for name, start := range transports {
		if s, err := live(t, start(t, script)); err != nil || !canon.Equal([]any{map[string]any(s.Tools[0])}, fixture.JSON(t, tools)) {
			t.Errorf("%s: the tool differs: %v", name, err)
		}
	}
}

func TestWhatTheServerIsTold(t *testing.T) {
	server := stdio(t, "initialize\n send Listening\n send {\"msg\":{\"jsonrpc\":\"2.0\"}}\n ask roots/list\n ask elicitation/create\n ask sampling/createMessage\n"+greeting("2025-11-25")[len("initialize\n"):])
	log := write(t, "log", "")
	server.Command = append(server.Command, log)
	var warnings []string
	s, err := Live(t.Context(), server, Options{Warn: func(message string) { warnings = append(warnings, message) }})
	if err != nil || s.Server.Version != "2" || len(warnings) != 1 || !strings.HasSuffix(warnings[0], "Listening") {
		t.Fatal(s, err, warnings)
	}
	received := string(fixture.Read(t, log))
	for _, want := range []string{`"roots":{}`, `"sampling":{}`, `"elicitation":{`, `{"roots":[]}`, `"decline"`, "declines sampling", "tools/list"} {
		if !strings.Contains(received, want) {
			t.Errorf("%s is missing from %s", want, received)
		}
	}
	if strings.Contains(received, "tools/call") {
		t.Error("a tool was called")
	}
}

func TestTimeout(t *testing.T) {
	for name, start := range transports {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		_, err := Live(ctx, start(t, first), Options{})
		if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "allow it more time") {
			t.Errorf("%s: %v", name, err)
		}
		cancel()
	}
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	var reached atomic.Bool
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) })).URL
	for _, handler := range []http.Handler{http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect), mock.New("").SSE(elsewhere)} {
		server := serve(t, handler)
		server.Header = http.Header{"X-Api-Key": {"hunter2"}}
		if _, err := live(t, server); !strings.Contains(fmt.Sprint(err), "another origin") || reached.Load() {
			t.Errorf("%v; the other origin was reached: %v", err, reached.Load())
		}
	}
}

func TestHeadersAfterTheHandshake(t *testing.T) {
	inner := mock.New(greeting("2025-06-18") + oneTool).Streamable()
	var last atomic.Value
	mux := http.NewServeMux()
	mux.Handle("/v1", http.RedirectHandler("/v2", http.StatusPermanentRedirect))
	mux.HandleFunc("/v2", func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		last.Store(fmt.Sprint(user, password, r.Header["Mcp-Protocol-Version"], r.Header["X-Team"]))
		inner.ServeHTTP(w, r)
	})
	server := serve(t, mux)
	origin := strings.TrimSuffix(server.URL, "/v1")
	server.URL = strings.Replace(server.URL, "//", "//me:secret@", 1)
	server.Header = http.Header{"x-team": {"a, b"}}
	if s, err := live(t, server); err != nil || s.Server.URL != origin || last.Load() != "mesecret[2025-06-18] [a, b]" {
		t.Error(s, err, last.Load())
	}
}

func TestNoSecretIsRepeated(t *testing.T) {
	t.Setenv("DATABASE_URL", "postgres://me:hunter1@db/x")
	echo := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprint("echo ", r.URL, r.URL.Query()["k"], strings.Fields(r.Header.Get("Authorization"))[1]), http.StatusForbidden)
	}))
	echo.URL += "/hunter2?k=hunter3"
	echo.Header = http.Header{"Authorization": {"Bearer hunter4"}}
	crash := stdio(t, "start\n stderr echo $GIVEN $DATABASE_URL hunter1\n exit 1")
	crash.Env = append(crash.Env, "GIVEN=hunter5")
	leak := stdio(t, first+page("hunter6", ""))
	leak.Env = append(leak.Env, "API_TOKEN=hunter6")
	for want, server := range map[string]Server{
		"403":                             echo,
		"echo $GIVEN":                     crash,
		"repeats the value of $API_TOKEN": leak,
		"not a valid":                     {URL: "http://[hunter7"},
	} {
		if got := outcome(live(t, server)); strings.Contains(got, "hunter") || !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRetry(t *testing.T) {
	inner := mock.New(oneTool).Streamable()
	var requests atomic.Int32
	flaky := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch requests.Add(1) {
		case 1, 2, 3, 4:
			panic(http.ErrAbortHandler)
		case 5:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			inner.ServeHTTP(w, r)
		}
	}))
	if got := outcome(Live(t.Context(), flaky, Options{Retry: true})); got != "[a] 2025-11-25" {
		t.Error(got)
	}

	requests.Store(0)
	busy := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if got := outcome(Live(ctx, busy, Options{Retry: true})); !strings.Contains(got, "429") || requests.Load() != 1 {
		t.Errorf("after %d requests: %s", requests.Load(), got)
	}
}
