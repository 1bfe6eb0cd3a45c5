package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
	"github.com/ssx-mcp/ssx/manifest"
)

// mockVariable makes the test binary a mock server on stdio.
const mockVariable = "PROXY_TEST_MOCK"

func TestMain(m *testing.M) {
	if os.Getenv(mockVariable) != "" {
		mock.Main()
		return
	}
	maxListAge = 500 * time.Millisecond
	for i := range reopenPauses {
		reopenPauses[i] /= 50
	}
	pollInterval = 50 * time.Millisecond
	admitInterval = 20 * time.Millisecond
	os.Exit(m.Run())
}

// These are parts of the mock server's scripts, and of requests.
const (
	findSchema = `{"type":"object","properties":{"q":{"type":"string"}}}`
	findTool   = `{"name":"find","inputSchema":` + findSchema + `,"outputSchema":{"required":["ids"]}}`
	lists      = "tools/list\n result {\"tools\":[" + findTool + "]}\n" +
		"prompts/list\n result {\"prompts\":[{\"name\":\"unsigned\"}]}\n"
	goodAnswer = " result {\"content\":[],\"structuredContent\":{\"ids\":[]},\"vendor\":1.10}\n"
	goodResult = "tools/call\n" + goodAnswer

	// modernOnly makes the server one that has only the modern protocol.
	modernOnly = "initialize\n error -32601\nserver/discover\n" +
		` result {"supportedVersions":["2026-07-28"],` +
		`"capabilities":{"tools":{},"extensions":{"` + tasksExtension + `":{}}}}` + "\n"

	callFind  = `"method":"tools/call","params":{"name":"find","arguments":{"q":"hunter2"}}`
	listTools = `"method":"tools/list"`
)

// These are parts of ScopeRail definitions.
const (
	unconfirmed   = "confirmation: never, authorization: {enforcedBy: us, recheckBeforeExecution: false}"
	confirmed     = "confirmation: always, authorization: {enforcedBy: us, recheckBeforeExecution: true}"
	onlyConfirmed = "confirmation: always, authorization: {enforcedBy: us, recheckBeforeExecution: false}"
	onlyRechecked = "confirmation: never, authorization: {enforcedBy: us, recheckBeforeExecution: true}"
)

// scopeRail returns a ScopeRail definition for the context chat.
func scopeRail(id, schema, more string) string {
	return `---
{id: ` + id + `, version: "1", summary: Does what its name says., useWhen: [asked], doNotUseWhen: [unasked],
 inputSchema: ` + schema + `, outputSchema: {}, sideEffect: reversible,
 eligibility: {policyOwner: us, requiredPermissions: [], permittedContexts: [chat]}, ` + more + "}\n"
}

// findSpec returns a tool spec for the tool find.
func findSpec(more string) string {
	return "---\n{id: find, inputs: " + findSchema + ", " + more + "}\n"
}

// A journal collects text from several goroutines.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
	// file, if set, is where another process writes the text.
	file string
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func (j *journal) String() string {
	if j.file != "" {
		content, _ := os.ReadFile(j.file)
		return string(content)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

func (j *journal) count(text string) int { return strings.Count(j.String(), text) }

func (j *journal) await(t testing.TB, text string) {
	t.Helper()
	j.awaitCount(t, text, 1)
}

func (j *journal) awaitCount(t testing.TB, text string, count int) {
	t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for j.count(text) < count {
		if time.Now().After(deadline) {
			t.Fatalf("%s did not come %d times:\n%s", text, count, j)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (j *journal) wantCount(t testing.TB, text string, count int) {
	t.Helper()
	if got := j.count(text); got != count {
		t.Errorf("%s came %d times, want %d:\n%s", text, got, count, j)
	}
}

func wantText(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func wantNoText(t testing.TB, got, unwanted string) {
	t.Helper()
	if strings.Contains(got, unwanted) {
		t.Errorf("got %s\nwant no %s", got, unwanted)
	}
}

// files stand in for the files that an approval is read from.
type files struct {
	mu       sync.Mutex
	approval *enforce.Approval
	err      error
	reads    atomic.Int64
}

func (f *files) admit() (*enforce.Approval, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reads.Add(1)
	if f.err != nil {
		return nil, f.err
	}
	return f.approval, nil
}

// awaitReads waits until guard has read the files that many more times.
func (f *files) awaitReads(more int64) {
	want := f.reads.Load() + more
	for f.reads.Load() < want {
		time.Sleep(5 * time.Millisecond)
	}
}

func (f *files) approve(approval *enforce.Approval) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.approval = approval
}

func (f *files) fail(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.err = err
}

func approvalOf(t testing.TB, signed *manifest.Surface, policyText string) *enforce.Approval {
	t.Helper()
	rules, err := policy.Parse("policy", []byte(policyText))
	if err != nil && policyText != "" {
		t.Fatal(err)
	}
	return &enforce.Approval{
		Signed:    signed,
		Decisions: rules.Decide(signed, policy.Caller{Context: "chat"}),
		Waives:    func(finding.Finding) bool { return false },
		ListLimit: 4 << 20,
	}
}

// surface returns a surface that has the tools and no prompts.
func surface(t testing.TB, tools string) *manifest.Surface {
	t.Helper()
	return wholeSurface(t, `{"tools":[`+tools+`],"prompts":[]}`)
}

func wholeSurface(t testing.TB, text string) *manifest.Surface {
	t.Helper()
	signed, err := manifest.NewSurface(object(fixture.JSON(t, text)))
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

// serveHTTP serves a handler until the test ends, and returns its URL.
func serveHTTP(t testing.TB, handler http.Handler) string {
	web := httptest.NewServer(handler)
	t.Cleanup(func() {
		web.CloseClientConnections()
		web.Close()
	})
	return web.URL
}

// startGuard runs a guard until the test ends, and returns the client's ends of its pipes.
// The journal gets a line when it exits.
func startGuard(t testing.TB, config Config, exit *journal) (io.ReadCloser, io.WriteCloser) {
	stdin, toGuard := io.Pipe()
	fromGuard, stdout := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		err := Serve(context.Background(), config, stdin, stdout)
		_, _ = fmt.Fprintln(exit, "exit:", err)
		_ = stdout.Close()
	}()
	t.Cleanup(func() {
		_ = toGuard.Close()
		_ = fromGuard.Close()
		<-done
	})
	return fromGuard, toGuard
}

// A setup describes a guard for the tool find, with a scripted server behind it.
type setup struct {
	script string
	policy string
	// signed is a surface in JSON. Without one, only the tool find is signed.
	signed string
	// transport is "stdio", "sse", or else streamable HTTP.
	transport string
	// front, if set, stands before the server's HTTP handler.
	front func(server http.Handler) http.Handler
	// capabilities are members of the client's capabilities.
	capabilities string
	adjust       func(*Config)
}

// A bench is a running guard, with everything that it has said to anyone.
type bench struct {
	t       testing.TB
	toGuard io.Writer
	lastID  int
	// dir holds the script and the log of a server on stdio.
	dir string

	files    files
	heard    journal // by the client
	received journal // by the server
	log      journal
	audit    journal
}

// start runs the guard, but does not greet it.
func (s setup) start(t testing.TB) *bench {
	b := &bench{t: t}
	signed := surface(t, findTool)
	if s.signed != "" {
		signed = wholeSurface(t, s.signed)
	}
	config := Config{
		Server:        s.server(b),
		Timeout:       time.Minute,
		Approval:      approvalOf(t, signed, s.policy),
		Admit:         b.files.admit,
		Audit:         &b.audit,
		Say:           func(message string) { _, _ = fmt.Fprintln(&b.log, message) },
		ReviewCommand: "ssx pin notes",
	}
	if s.adjust != nil {
		s.adjust(&config)
	}
	b.files.approve(config.Approval)

	fromGuard, toGuard := startGuard(t, config, &b.log)
	b.toGuard = toGuard
	go func() { _, _ = io.Copy(&b.heard, fromGuard) }()
	return b
}

// server returns how to reach the scripted server.
func (s setup) server(b *bench) mcpclient.Server {
	if s.transport == "stdio" {
		b.dir = b.t.TempDir()
		b.writeFile("script", s.script)
		b.writeFile("log", "")
		b.received.file = filepath.Join(b.dir, "log")
		self, _ := os.Executable() // Without it, the server fails to start.
		command := []string{self, "script", "log"}
		// The race detector would wait a second at each exit.
		env := []string{mockVariable + "=1", "GORACE=atexit_sleep_ms=0"}
		return mcpclient.Server{Command: command, Dir: b.dir, Env: env}
	}
	server := mock.New(s.script)
	server.Log = &b.received
	handler := server.Streamable()
	if s.transport == "sse" {
		handler = server.SSE("")
	}
	if s.front != nil {
		handler = s.front(handler)
	}
	return mcpclient.Server{URL: serveHTTP(b.t, handler)}
}

// writeFile replaces a file of a server on stdio in one step, since the server may be reading it.
func (b *bench) writeFile(name, content string) {
	path := filepath.Join(b.dir, name)
	if err := os.WriteFile(path+".new", []byte(content), 0o600); err != nil {
		b.t.Fatal(err)
	}
	if err := os.Rename(path+".new", path); err != nil {
		b.t.Fatal(err)
	}
}

// hasMethod looks into an HTTP request, and leaves it to be read again.
func hasMethod(r *http.Request, method string) bool {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(body, []byte(`"method":"`+method+`"`))
}

// holdingCalls is a front that lets no call reach the server until release is closed.
func holdingCalls(release chan struct{}) func(http.Handler) http.Handler {
	return func(server http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if hasMethod(r, "tools/call") {
				<-release
			}
			server.ServeHTTP(w, r)
		})
	}
}

func (s setup) connect(t testing.TB) *bench {
	b := s.start(t)
	b.initialize(s.capabilities)
	return b
}

func (b *bench) initialize(capabilities string) string {
	return b.ask(`"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{` + capabilities + `}}`)
}

// send sends a request that has these members, and returns its id.
func (b *bench) send(members string) int {
	b.lastID++
	_, _ = fmt.Fprintf(b.toGuard, `{"jsonrpc":"2.0","id":%d,%s}`+"\n", b.lastID, members)
	return b.lastID
}

// modern returns a request of a modern client that has the tasks extension. Params are members, and may be none.
func modern(method, params string) string {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{"extensions":{"io.modelcontextprotocol/tasks":{}}}}`
	return `"method":"` + method + `","params":{` + strings.TrimSuffix(meta+","+params, ",") + "}"
}

// answerTo waits for the answer to a request.
func (b *bench) answerTo(id int) string {
	b.t.Helper()
	mark := fmt.Sprintf(`"id":%d,`, id)
	b.heard.await(b.t, mark)
	for line := range strings.Lines(b.heard.String()) {
		if strings.Contains(line, mark) {
			return line
		}
	}
	return ""
}

func (b *bench) ask(members string) string {
	b.t.Helper()
	return b.answerTo(b.send(members))
}

// answer answers guard's first question to the client.
func (b *bench) answer(result string) {
	_, _ = fmt.Fprintf(b.toGuard, `{"jsonrpc":"2.0","id":"ssx-1","result":%s}`+"\n", result)
}
