// Package proxy is a stdio MCP server that stands in front of another, and lets
// its client see and call only what was signed.
//
// Each of the client's requests is an exchange (exchange.go), which hides
// whether either side speaks the modern protocol or a legacy one. The offer
// (offer.go) is what matches the manifest, and call.go enforces the policy.
package proxy

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/jsonobject"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A Config is what to guard, and how.
type Config struct {
	Server  mcpclient.Server
	Timeout time.Duration // for the handshake, a listing, or a sign of life
	// Approval is the one to start with.
	*enforce.Approval
	// Admit returns the approval that holds now. It is the same pointer for as
	// long as nothing has changed, and an error while nothing may be served.
	Admit   func() (*enforce.Approval, error)
	Observe bool
	Audit   io.Writer // may be nil
	Say     func(message string)
	Review  string // the command with which a person reviews what is withheld
}

const (
	// What is under way gets this long once either side has left.
	farewell    = time.Second
	maxInFlight = 1024
)

type guard struct {
	Config
	client   *client
	upstream *mcpclient.Session
	modern   bool // the client is
	offer    offer
	tools    toolbox
	relay    relay

	capabilities map[string]any // the client's
	logLevel     atomic.Value
	working      sync.WaitGroup
	mu           sync.Mutex
	exchanges    map[*exchange]bool
	auditing     sync.Mutex
}

// Serve returns nil when the client leaves. The server's processes have ended by then.
func Serve(ctx context.Context, config Config, stdin io.Reader, stdout io.Writer) error {
	g := &guard{Config: config, client: newClient(stdin, stdout), exchanges: map[*exchange]bool{}}
	g.tools.adopt(config.Decisions)
	for _, d := range config.Signed.Tools {
		if why := g.tools.get(d.Name()).decision().Reason; why != "" {
			g.withhold("tool", d.Name(), why)
		}
	}
	first, ok := g.client.first(ctx)
	if !ok {
		return g.client.failure()
	}
	// The server is told of the client, so that it shows what it would show it.
	standIn := mcpclient.Client{Warn: g.Say, Handshake: g.Timeout, Receive: g.receive}
	if g.modern = first.method != "initialize"; g.modern {
		standIn.Info, standIn.Version = first.meta()[mcp.MetaKeyClientInfo], mcpclient.ModernVersion
		g.capabilities = object(first.meta()[mcp.MetaKeyClientCapabilities])
	} else {
		standIn.Info, standIn.Version = first.params["clientInfo"], mcpclient.LegacyVersion(text(first.params["protocolVersion"]))
		g.capabilities = object(first.params["capabilities"])
	}
	if standIn.Capabilities = jsonobject.Merged(g.capabilities, nil); standIn.Info == nil {
		standIn.Info = map[string]any{"name": "ssx guard", "version": "1"}
	}
	// A client that leaves during a slow start must not leave a server behind.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-g.client.left:
			time.AfterFunc(2*farewell, stop)
		case <-ctx.Done():
		}
	}()
	err := mcpclient.Use(ctx, g.Server, standIn, func(upstream *mcpclient.Session) error {
		g.upstream = upstream
		return g.serve(first)
	})
	if g.upstream == nil {
		g.client.fail(first.id, unavailable("the server could not be started or reached"))
	}
	if ctx.Err() != nil {
		return g.client.failure()
	}
	return err
}

func (g *guard) serve(first message) (lost error) {
	gone := g.upstream.Context()
	g.offer.start(g)
	g.handle(first)
	g.release()
	go g.keepFresh(gone)
	defer func() {
		finished := make(chan struct{})
		go func() { g.working.Wait(); close(finished) }()
		select {
		case <-finished:
		case <-time.After(farewell):
		}
		lost = cmp.Or(lost, context.Cause(gone))
	}()
	var closing <-chan time.Time
	for ended := gone.Done(); ; {
		select {
		case m, ok := <-g.client.messages:
			if !ok {
				return cmp.Or(lost, g.client.failure())
			}
			g.handle(m)
		case <-ended: // requests that crossed it still get an answer
			if lost, ended, closing = context.Cause(gone), nil, time.After(farewell); errors.Is(lost, context.Canceled) {
				return lost
			}
		case <-closing:
			return lost
		}
	}
}

// greeting answers initialize and server/discover, with none of the server's unsigned words.
func (g *guard) greeting(m message) map[string]any {
	capabilities := jsonobject.Merged(g.upstream.Capabilities, nil)
	for _, name := range []string{"tools", "prompts", "resources"} {
		if capabilities[name] != nil || name == "tools" {
			capabilities[name] = jsonobject.Merged(object(capabilities[name]), map[string]any{"listChanged": true})
		}
	}
	info := map[string]any{"name": cmp.Or(g.Signed.Server.Name, "ssx guard"), "version": cmp.Or(g.Signed.Server.Version, "0")}
	result := map[string]any{"capabilities": capabilities}
	signed := ""
	if g.Signed.Instructions != nil {
		signed = *g.Signed.Instructions
	}
	if live := text(g.upstream.Instructions); live != signed {
		g.withhold("instructions", "", "they differ from the signed ones")
		if g.Observe {
			signed = live
		}
	}
	if signed != "" {
		result["instructions"] = signed
	}
	if m.method == "initialize" {
		result["protocolVersion"], result["serverInfo"] = mcpclient.LegacyVersion(text(m.params["protocolVersion"])), info
	} else {
		result["supportedVersions"], result["_meta"] = []string{mcpclient.ModernVersion}, map[string]any{mcp.MetaKeyServerInfo: info}
	}
	return result
}

func unavailable(why string) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "ssx guard: " + why + "; its log says more"}
}

func invalid(why string) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "ssx guard: " + why}
}

func object(v any) map[string]any {
	members, _ := v.(map[string]any)
	return members
}

func text(v any) string {
	s, _ := v.(string)
	return s
}
