package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/scan"
)

const echoSchema = `{"type": "object", "properties": {"text": {"type": "string", "x-mcp-header": "Text"}}}`

var anyObject = json.RawMessage(`{"type": "object"}`)

// A conversation is go-sdk's client and server, with a guard between them.
type conversation struct {
	server  *mcp.Server
	session *mcp.ClientSession
	files   files
	events  journal
}

func (c *conversation) note(text ...any) { _, _ = fmt.Fprintln(&c.events, text...) }

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func (c *conversation) newServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sdk", Version: "1"}, &mcp.ServerOptions{
		Instructions: "Signed.",
		SubscribeHandler: func(context.Context, *mcp.SubscribeRequest) error {
			c.note("subscribed")
			return nil
		},
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	server.AddResource(&mcp.Resource{Name: "r", URI: "note://1"}, readNote)
	server.AddTool(&mcp.Tool{Name: "echo", InputSchema: json.RawMessage(echoSchema)}, echoTool)
	server.AddTool(&mcp.Tool{Name: "wait", InputSchema: anyObject}, c.waitTool)
	server.AddTool(&mcp.Tool{Name: "ask", InputSchema: anyObject}, askTool)
	return server
}

func readNote(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "note://1", Text: "note"}}}, nil
}

func echoTool(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if token := r.Params.GetProgressToken(); token != nil {
		_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: 1})
	}
	return textResult(string(r.Params.Arguments)), nil
}

func (c *conversation) waitTool(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	c.note("waiting")
	<-ctx.Done()
	c.note("cancelled")
	return nil, ctx.Err()
}

func askTool(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if answer, ok := r.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
		return textResult(answer.Action), nil
	}
	question := &mcp.ElicitParams{Message: "Sure?", RequestedSchema: anyObject}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": question}}, nil
}

func (c *conversation) newClient() *mcp.Client {
	return mcp.NewClient(&mcp.Implementation{Name: "agent"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			c.note("asked", r.Params.Message)
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"allow": true}}, nil
		},
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { c.note("progress") },
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { c.note("list changed") },
		ResourceUpdatedHandler:      func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { c.note("updated") },
	})
}

func handlerFor(transport string, server *mcp.Server) http.Handler {
	get := func(*http.Request) *mcp.Server { return server }
	switch transport {
	case "legacy":
		return mcp.NewStreamableHTTPHandler(get, nil)
	case "sse":
		return mcp.NewSSEHandler(get, nil)
	}
	options := &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}
	inner := mcp.NewStreamableHTTPHandler(get, options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") != mcpclient.ModernVersion {
			http.Error(w, "only the modern protocol", http.StatusBadRequest)
			return
		}
		inner.ServeHTTP(w, r)
	})
}

func startConversation(t *testing.T, transport, version string) *conversation {
	c := new(conversation)
	c.server = c.newServer()
	url := serveHTTP(t, handlerFor(transport, c.server))
	signed, err := scan.Live(t.Context(), scan.Server{URL: url}, scan.Options{})
	if err != nil {
		t.Fatal(err)
	}
	approval := approvalOf(t, signed, scopeRail("echo", echoSchema, unconfirmed)+
		scopeRail("wait", "{type: object}", unconfirmed)+
		scopeRail("ask", "{type: object}", confirmed))
	c.files.approve(approval)
	fromGuard, toGuard := startGuard(t, Config{
		Server:   mcpclient.Server{URL: url},
		Timeout:  time.Minute,
		Approval: approval,
		Admit:    c.files.admit,
		Say:      func(string) {},
	}, &c.events)
	pipes := &mcp.IOTransport{Reader: fromGuard, Writer: toGuard}
	c.session, err = c.newClient().Connect(t.Context(), pipes, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// call returns a call's result and its error as text.
func (c *conversation) call(ctx context.Context, name string, arguments map[string]any) string {
	params := &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": "p"}, Name: name, Arguments: arguments}
	result, err := c.session.CallTool(ctx, params)
	encoded, _ := json.Marshal(result)
	return fmt.Sprint(string(encoded), err)
}

func TestEitherProtocolOnEitherSide(t *testing.T) {
	versions := []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", mcpclient.ModernVersion}
	for _, transport := range []string{"legacy", "sse", "modern"} {
		for _, version := range versions {
			t.Run(version+" to "+transport, func(t *testing.T) {
				t.Parallel()
				c := startConversation(t, transport, version)
				hello := c.session.InitializeResult()
				if hello.ProtocolVersion != version || hello.Instructions != "Signed." {
					t.Errorf("%+v", hello)
				}
				c.checkParallelCalls(t)
				c.checkQuestions(t)
				c.checkCancellation(t)
				c.checkResources(t)
				c.checkDrift(t)
				c.checkRevocation(t)
			})
		}
	}
}

func (c *conversation) checkParallelCalls(t *testing.T) {
	var calls sync.WaitGroup
	for i := range 10 {
		calls.Go(func() {
			// A float64 would round this number.
			n := 9007199254740993 + i
			wantText(t, c.call(t.Context(), "echo", map[string]any{"text": " é", "n": n}), fmt.Sprint(n))
		})
	}
	calls.Wait()
	c.events.await(t, "progress")
}

func (c *conversation) checkQuestions(t *testing.T) {
	wantText(t, c.call(t.Context(), "ask", nil), `"accept"`)
	// The client handles notices on its own schedule, so late progress may stand between the two.
	_, after, _ := strings.Cut(c.events.String(), "asked Allow this call to ask? {}\n")
	if !strings.Contains(after, "asked Sure?") {
		t.Errorf("want guard's question, then the server's:\n%s", &c.events)
	}
}

func (c *conversation) checkCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var call sync.WaitGroup
	call.Go(func() { wantText(t, c.call(ctx, "wait", nil), "context canceled") })
	c.events.await(t, "waiting")
	cancel()
	call.Wait()
	c.events.await(t, "cancelled")
}

func (c *conversation) checkResources(t *testing.T) {
	read, err := c.session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "note://1"})
	if err != nil || read.Contents[0].Text != "note" {
		t.Error(read, err)
	}
	if err := c.session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "note://1"}); err != nil {
		t.Error(err)
	}
	c.events.await(t, "subscribed")
	for i := 0; i < 400 && c.events.count("updated") == 0; i++ {
		_ = c.server.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: "note://1"})
		time.Sleep(10 * time.Millisecond)
	}
	c.events.await(t, "updated")
}

func (c *conversation) checkDrift(t *testing.T) {
	c.server.AddTool(&mcp.Tool{Name: "echo", Description: "Unsigned.", InputSchema: json.RawMessage(echoSchema)}, nil)
	c.events.await(t, "list changed")
	wantText(t, c.call(t.Context(), "echo", nil), "has changed since it was signed")
	list, err := c.session.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 2 || list.Tools[0].Meta["summary"] == nil {
		t.Error(list, err)
	}
}

func (c *conversation) checkRevocation(t *testing.T) {
	notices := c.events.count("list changed")
	c.files.fail(errors.New("revoked"))
	c.events.awaitCount(t, "list changed", notices+1)
	wantText(t, c.call(t.Context(), "ask", nil), "no longer passes")
	list, err := c.session.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 0 {
		t.Error(list, err)
	}

	c.files.fail(nil)
	c.events.awaitCount(t, "list changed", notices+2)
	wantText(t, c.call(t.Context(), "ask", nil), `"accept"`)
}
