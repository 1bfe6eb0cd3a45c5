package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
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

func TestMain(m *testing.M) {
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
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func (j *journal) String() string {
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
	signed, err := manifest.NewSurface(map[string]any{"tools": fixture.JSON(t, "["+tools+"]"), "prompts": []any{}})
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
func startGuard(t testing.TB, config Config) (io.ReadCloser, io.WriteCloser) {
	stdin, toGuard := io.Pipe()
	fromGuard, stdout := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = Serve(context.Background(), config, stdin, stdout)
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
	// capabilities are members of the client's capabilities.
	capabilities string
	// If holdCalls is set, no call reaches the server until it is closed.
	holdCalls chan struct{}
	adjust    func(*Config)
}

// A bench is a running guard, with everything that it has said to anyone.
type bench struct {
	t       testing.TB
	toGuard io.Writer
	lastID  int

	files    files
	heard    journal // by the client
	received journal // by the server
	log      journal
	audit    journal
}

// start runs the guard, but does not greet it.
func (s setup) start(t testing.TB) *bench {
	b := &bench{t: t}
	server := mock.New(s.script)
	server.Log = &b.received
	config := Config{
		Server:        mcpclient.Server{URL: serveHTTP(t, s.holding(server.Streamable()))},
		Timeout:       time.Minute,
		Approval:      approvalOf(t, surface(t, findTool), s.policy),
		Admit:         b.files.admit,
		Audit:         &b.audit,
		Say:           func(message string) { _, _ = fmt.Fprintln(&b.log, message) },
		ReviewCommand: "ssx pin notes",
	}
	if s.adjust != nil {
		s.adjust(&config)
	}
	b.files.approve(config.Approval)

	fromGuard, toGuard := startGuard(t, config)
	b.toGuard = toGuard
	go func() { _, _ = io.Copy(&b.heard, fromGuard) }()
	return b
}

func (s setup) holding(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if s.holdCalls != nil && bytes.Contains(body, []byte("tools/call")) {
			<-s.holdCalls
		}
		server.ServeHTTP(w, r)
	})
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
