package proxy

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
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

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
)

func TestMain(m *testing.M) {
	pollInterval = 50 * time.Millisecond
	admitInterval = 20 * time.Millisecond
	os.Exit(m.Run())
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

func (j *journal) await(t testing.TB, text string) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !strings.Contains(j.String(), text); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never came:\n%s", text, j)
		}
	}
}

// start runs a guard in front of a handler, and returns the client's ends of its pipes.
func start(t testing.TB, handler http.Handler, signed *manifest.Surface, policyText string, adjust func(*Config)) (io.ReadCloser, io.WriteCloser) {
	web := httptest.NewServer(handler)
	if signed == nil {
		var err error
		if signed, err = scan.Live(t.Context(), scan.Server{URL: web.URL}, scan.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	rules, _ := policy.Parse("policy", []byte(policyText))
	approval := &enforce.Approval{Signed: signed, Waives: func(finding.Finding) bool { return false }, Decisions: rules.Decide(signed, policy.Caller{Context: "chat"}), ListLimit: 4 << 20}
	config := Config{
		Server: mcpclient.Server{URL: web.URL}, Timeout: time.Minute, Say: func(string) {},
		Approval: approval, Admit: func() (*enforce.Approval, error) { return approval, nil },
	}
	adjust(&config)
	stdin, toGuard := io.Pipe()
	fromGuard, stdout := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = Serve(context.Background(), config, stdin, stdout)
		_ = stdout.Close()
	}()
	t.Cleanup(func() {
		_, _ = toGuard.Close(), fromGuard.Close()
		<-done
		web.CloseClientConnections()
		web.Close()
	})
	return fromGuard, toGuard
}

func definition(id, schema, more string) string {
	return `---
{id: ` + id + `, version: "1", summary: Does what its name says., useWhen: [asked], doNotUseWhen: [unasked], inputSchema: ` + schema + `, outputSchema: {},
 eligibility: {policyOwner: us, requiredPermissions: [], permittedContexts: [chat]}, sideEffect: reversible, ` + more + "}\n"
}

const (
	unconfirmed = "confirmation: never, authorization: {enforcedBy: us, recheckBeforeExecution: false}"
	confirmed   = "confirmation: always, authorization: {enforcedBy: us, recheckBeforeExecution: true}"
	echoSchema  = `{"type": "object", "properties": {"text": {"type": "string", "x-mcp-header": "Text"}}}`
)

func said(text any) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(text)}}}
}

func sdkServer(events io.Writer) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "sdk", Version: "1"}, &mcp.ServerOptions{
		Instructions: "Signed.", SubscribeHandler: func(context.Context, *mcp.SubscribeRequest) error {
			_, err := fmt.Fprintln(events, "subscribed")
			return err
		},
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	s.AddResource(&mcp.Resource{Name: "r", URI: "note://1"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "note://1", Text: "note"}}}, nil
	})
	s.AddTool(&mcp.Tool{Name: "echo", InputSchema: json.RawMessage(echoSchema)}, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if token := r.Params.GetProgressToken(); token != nil {
			_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: 1})
		}
		return said(string(r.Params.Arguments)), nil
	})
	plain := json.RawMessage(`{"type": "object"}`)
	s.AddTool(&mcp.Tool{Name: "wait", InputSchema: plain}, func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_, _ = fmt.Fprintln(events, "waiting")
		<-ctx.Done()
		_, _ = fmt.Fprintln(events, "cancelled")
		return nil, ctx.Err()
	})
	s.AddTool(&mcp.Tool{Name: "ask", InputSchema: plain}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer, ok := r.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			return said(answer.Action), nil
		}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &mcp.ElicitParams{Message: "Sure?", RequestedSchema: plain}}}, nil
	})
	return s
}

func TestEitherProtocolOnEitherSide(t *testing.T) {
	type get = func(*http.Request) *mcp.Server
	for name, transport := range map[string]func(get) http.Handler{
		"legacy": func(g get) http.Handler { return mcp.NewStreamableHTTPHandler(g, nil) },
		"sse":    func(g get) http.Handler { return mcp.NewSSEHandler(g, nil) },
		"modern": func(g get) http.Handler {
			inner := mcp.NewStreamableHTTPHandler(g, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Mcp-Protocol-Version") != mcpclient.ModernVersion {
					http.Error(w, "only the modern protocol", http.StatusBadRequest)
					return
				}
				inner.ServeHTTP(w, r)
			})
		},
	} {
		for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", mcpclient.ModernVersion} {
			t.Run(version+" to "+name, func(t *testing.T) {
				t.Parallel()
				events := new(journal)
				server := sdkServer(events)
				rules := definition("echo", echoSchema, unconfirmed) + definition("wait", "{type: object}", unconfirmed) + definition("ask", "{type: object}", confirmed)
				from, to := start(t, transport(func(*http.Request) *mcp.Server { return server }), nil, rules, func(*Config) {})
				converse(t, server, events, &mcp.IOTransport{Reader: from, Writer: to}, version)
			})
		}
	}
}

func converse(t *testing.T, server *mcp.Server, events *journal, transport mcp.Transport, version string) {
	note := func(text ...any) { _, _ = fmt.Fprintln(events, text...) }
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			note("asked", r.Params.Message)
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"allow": true}}, nil
		},
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { note("progress") },
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { note("list changed") },
		ResourceUpdatedHandler:      func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { note("updated") },
	}).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	if hello := session.InitializeResult(); hello.ProtocolVersion != version || hello.Instructions != "Signed." {
		t.Errorf("%+v", hello)
	}
	expect := func(ctx context.Context, name string, arguments map[string]any, want string) {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": "p"}, Name: name, Arguments: arguments})
		if got, _ := json.Marshal(result); !strings.Contains(fmt.Sprint(string(got), err), want) {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, want)
		}
	}
	var calls sync.WaitGroup
	for i := range 10 {
		calls.Go(func() {
			expect(t.Context(), "echo", map[string]any{"text": " é", "n": 9007199254740993 + i}, fmt.Sprint(9007199254740993+i))
		})
	}
	calls.Wait()
	events.await(t, "progress")

	expect(t.Context(), "ask", nil, `"accept"`)
	// The client handles notices on its own schedule, so late progress may stand between the two.
	if _, after, _ := strings.Cut(events.String(), "asked Allow this call to ask? {}\n"); !strings.Contains(after, "asked Sure?") {
		t.Errorf("want guard's question, then the server's:\n%s", events)
	}

	ctx, cancel := context.WithCancel(t.Context())
	calls.Go(func() { expect(ctx, "wait", nil, "context canceled") })
	events.await(t, "waiting")
	cancel()
	calls.Wait()
	events.await(t, "cancelled")

	if read, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "note://1"}); err != nil || read.Contents[0].Text != "note" {
		t.Error(read, err)
	}
	if err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "note://1"}); err != nil {
		t.Error(err)
	}
	events.await(t, "subscribed")
	for i := 0; i < 400 && !strings.Contains(events.String(), "updated"); i++ {
		_ = server.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: "note://1"})
		time.Sleep(10 * time.Millisecond)
	}
	events.await(t, "updated")

	server.AddTool(&mcp.Tool{Name: "echo", Description: "Unsigned.", InputSchema: json.RawMessage(echoSchema)}, nil)
	events.await(t, "list changed")
	expect(t.Context(), "echo", nil, "has changed since it was signed")
	if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 2 || list.Tools[0].Meta["summary"] == nil {
		t.Error(list, err)
	}
}

const (
	findSchema = `{"type":"object","properties":{"q":{"type":"string"}}}`
	findTool   = `{"name":"find","inputSchema":` + findSchema + `,"outputSchema":{"required":["ids"]}}`
	lists      = "tools/list\n result {\"tools\":[" + findTool + "]}\nprompts/list\n result {\"prompts\":[{\"name\":\"unsigned\"}]}\n"
	goodResult = "tools/call\n result {\"content\":[],\"structuredContent\":{\"ids\":[]},\"vendor\":1.10}\n"
	callFind   = `"method":"tools/call","params":{"name":"find","arguments":{"q":"hunter2"}}`
)

// raw talks to a guard line by line, with a scripted server behind it.
func raw(t testing.TB, script, policyText string, adjust func(*Config)) (ask func(members string) string, received *journal) {
	server, received := mock.New(script), new(journal)
	server.Log = received
	signed, _ := manifest.NewSurface(map[string]any{"tools": fixture.JSON(t, "["+findTool+"]"), "prompts": []any{}})
	from, to := start(t, server.Streamable(), signed, policyText, adjust)
	lines := bufio.NewReader(from)
	ask = func(members string) (heard string) {
		_, _ = fmt.Fprintf(to, `{"jsonrpc":"2.0","id":7,%s}`+"\n", members)
		for {
			line, err := lines.ReadString('\n')
			if heard += line; err != nil || strings.Contains(line, `"id":7,`) {
				return heard
			}
		}
	}
	ask(`"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}`)
	return ask, received
}

func TestNothingUnsignedGetsThrough(t *testing.T) {
	spec := func(more string) string { return "---\n{id: find, inputs: " + findSchema + ", " + more + "}\n" }
	result := func(text string) string { return lists + "tools/call\n result " + text }
	for name, c := range map[string]struct {
		script, policy, request, want string
		reaches                       bool
	}{
		"a faithful call":      {lists + goodResult, "", callFind, `"vendor":1.10`, true},
		"an unknown method":    {lists + "x/y\n error 5", "", `"method":"x/y"`, `"code":5,"message":"the mock says no"`, false},
		"an unknown tool":      {lists, "", `"method":"tools/call","params":{"name":"other"}`, "not in the signed manifest", false},
		"an unsigned prompt":   {lists, "", `"method":"prompts/get","params":{"name":"unsigned"}`, "withheld", false},
		"a twin":               {"tools/list\n result {\"tools\":[" + findTool + "," + findTool + "]}", "", callFind, "several have its name", false},
		"a list that fails":    {"tools/list\n error -32603", "", callFind, "could not be listed", false},
		"bad arguments":        {lists, "", strings.Replace(callFind, `"hunter2"`, "1", 1), "#/properties/q/type", false},
		"a repeated key":       {lists, "", `"method":"tools/call","params":{"name":"find","name":"other"}`, "repeated key", false},
		"a name in other case": {lists, "", `"method":"tools/call","params":{"name":"find","NAME":"other"}`, "wrong case", false},
		"a second method":      {lists, "", `"method":"ping","Method":"tools/call"`, "wrong case", false},
		"a method's case":      {lists, "", `"method":"Tools/Call","params":{"name":"other"}`, "Method not found", false},
		"an argument's case":   {lists, "", `"method":"tools/call","params":{"name":"find","arguments":{"Q":1}}`, "differs only in case", false},
		"a call without an id": {lists, "", `"method":"ping"}` + "\n" + `{"jsonrpc":"2.0",` + callFind, "", false},
		"a bad result":         {result(`{"structuredContent":{"Unsigned words":1}}`), "", callFind, "already ran", true},
		"no structure":         {result(`{"content":["Unsigned words"]}`), "", callFind, "no structuredContent", true},
		"two structures":       {result(`{"structuredContent":{"ids":1},"StructuredContent":"Unsigned words"}`), "", callFind, "two ways", true},
		"a tool's own error":   {result(`{"isError":true,"content":["No."]}`), "", callFind, `"No."`, true},
		"an outage":            {lists + "tools/call\n status 502", "", callFind, "may have run", true},
		"a foreign task":       {lists, "", `"method":"tasks/result","params":{"taskId":"t"}`, "did not start through", false},
		"a spec's outputs":     {lists + goodResult, spec("outputs: {required: [ok]}"), callFind, "outputs of its tool spec", true},
		"a role":               {lists, spec("permissions: {allowed_roles: [admin]}"), callFind, "only for the role admin", false},
		"no calls a minute":    {lists, spec("safety: {rate_limit: 0}"), callFind, "rate limit", false},
		"nobody to confirm":    {lists, definition("find", findSchema, confirmed), callFind, "cannot ask", false},
		"a timeout":            {lists + "tools/call", definition("find", findSchema, unconfirmed+", timeoutMs: 200"), callFind, "timeout of 200ms", true},
	} {
		t.Run(name, func(t *testing.T) {
			audit := new(journal)
			ask, received := raw(t, c.script, c.policy, func(config *Config) { config.Audit = audit })
			got := ask(c.request)
			if !strings.Contains(got, c.want) || strings.Contains(got, "Unsigned words") || strings.Contains(strings.ToLower(received.String()), "tools/call") != c.reaches {
				t.Errorf("got %s\nthe server got %s", got, received)
			}
			if strings.Contains(audit.String(), "hunter2") || c.reaches && !strings.Contains(audit.String(), `"decision":"allow"`) {
				t.Error(audit)
			}
		})
	}
}

func TestOverTime(t *testing.T) {
	expect := func(got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	ask, _ := raw(t, lists+goodResult, "---\n{id: find, inputs: "+findSchema+", safety: {rate_limit: 2}}", func(*Config) {})
	expect(fmt.Sprint(ask(callFind), ask(callFind)), "vendor")
	expect(ask(callFind), "rate limit is 2")

	ask, _ = raw(t, lists+"tools/call\n result {\"task\":{\"taskId\":\"t\"}}\ntasks/result\n result {\"structuredContent\":{}}", "", func(*Config) {})
	expect(ask(strings.Replace(callFind, `"name"`, `"task":{},"name"`, 1)), `"taskId":"t"`)
	expect(ask(`"method":"tasks/result","params":{"taskId":"t"}`), "does not fit the outputSchema")

	// This server cannot send notices, so only polling finds its change.
	log := new(journal)
	ask, _ = raw(t, lists+lists+"tools/list\n result {\"tools\":[{\"name\":\"find\"}]}", "", func(c *Config) { c.Audit = log })
	go ask(`"method":"subscriptions/listen"`)
	log.await(t, "has changed")

	ask, _ = raw(t, lists+"tools/call\nping", "", func(c *Config) { c.Timeout = time.Second })
	expect(ask(callFind), "stopped answering")

	ask, received := raw(t, lists+"tools/call\n ask sampling/createMessage\n"+goodResult[len("tools/call\n"):], "", func(c *Config) { c.DenyNested = true })
	if got := ask(callFind); strings.Contains(got, "sampling") {
		t.Error(got)
	}
	received.await(t, "allows no sampling")

	var revoked atomic.Bool
	ask, _ = raw(t, lists+goodResult, definition("find", findSchema, strings.Replace(confirmed, "always", "never", 1)), func(c *Config) {
		decide := c.Admit
		c.Admit = func() (*enforce.Approval, error) {
			if revoked.Load() {
				return nil, errors.New("revoked")
			}
			return decide()
		}
	})
	expect(ask(callFind), "vendor")
	revoked.Store(true)
	expect(ask(callFind), "no longer passes")

	log = new(journal)
	ask, _ = raw(t, lists+goodResult, "", func(c *Config) { c.Observe, c.Audit = true, log })
	expect(ask(`"method":"tools/call","params":{"name":"other"}`), "vendor")
	expect(ask(`"method":"prompts/list"`), "unsigned")
	expect(log.String(), `"decision":"refuse","enforced":false`)
}

func FuzzClientMessages(f *testing.F) {
	f.Add(`[{"id":1,"method":"tools/call","params":{"name":"a","ref":{"URI":1}}},{"id":"ssx-1","result":{}}]`)
	f.Fuzz(func(t *testing.T, line string) {
		for m := range newClient(strings.NewReader(line), io.Discard).messages {
			var lenient struct{ Name any } // as encoding/json reads it, in any case
			if params, _ := json.Marshal(m.params); json.Unmarshal(params, &lenient) == nil && text(lenient.Name) != text(m.params["name"]) {
				t.Fatalf("a server could read another name in %s", params)
			}
		}
	})
}
