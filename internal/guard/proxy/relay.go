package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/jsonobject"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A relay carries what belongs to no request of the client.
type relay struct {
	mu            sync.Mutex
	released      bool
	held          []func() // what the server said before the client was greeted
	questions     map[string]context.CancelFunc
	subscriptions map[string]context.CancelFunc // to a modern server's resources, by URI
}

// receive runs on the session's reader, so that notifications keep their order.
func (g *guard) receive(from *mcpclient.Session, request *jsonrpc.Request) {
	g.relay.mu.Lock()
	released := g.relay.released
	if !released && len(g.relay.held) < maxInFlight {
		g.relay.held = append(g.relay.held, func() { g.fromServer(from, request) })
	}
	if g.relay.mu.Unlock(); released {
		g.fromServer(from, request)
	}
}

func (g *guard) release() {
	g.relay.mu.Lock()
	held := g.relay.held
	g.relay.released, g.relay.held = true, nil
	g.relay.questions, g.relay.subscriptions = map[string]context.CancelFunc{}, map[string]context.CancelFunc{}
	g.relay.mu.Unlock()
	for _, pass := range held {
		pass()
	}
}

func (g *guard) fromServer(from *mcpclient.Session, request *jsonrpc.Request) {
	v, unreadable := canon.Parse(request.Params)
	params := object(v)
	switch notice := slices.IndexFunc(mcpclient.Lists, func(l mcpclient.List) bool { return l.Notice() == request.Method }); {
	case from != g.upstream: // an attempt to connect that came to nothing
	case unreadable != nil && len(request.Params) > 0 && request.IsCall():
		_ = from.Reply(&jsonrpc.Response{ID: request.ID, Error: invalid("the request is malformed")})
	case unreadable != nil && len(request.Params) > 0:
		g.Say("the server's " + request.Method + " is malformed, and was dropped")
	case request.IsCall():
		g.question(request, params)
	case request.Method == "notifications/cancelled":
		g.end(g.relay.questions, fmt.Sprint(params["requestId"]))
	case request.Method == "notifications/subscriptions/acknowledged":
		g.offer.subscribed.Store(true)
	case notice >= 0:
		if g.offer.wake(); mcpclient.Lists[notice].Capability == "resources" && g.Signed.Resources == nil {
			g.announce(request.Method, params)
		}
	case request.Method == "notifications/resources/updated":
		g.announce(request.Method, params)
	case strings.HasPrefix(request.Method, "notifications/"):
		g.client.notify(request.Method, params)
	}
}

func (g *guard) end(running map[string]context.CancelFunc, key string) {
	g.relay.mu.Lock()
	defer g.relay.mu.Unlock()
	if cancel := running[key]; cancel != nil {
		cancel()
		delete(running, key)
	}
}

// question passes a legacy server's request on, and its answer back.
func (g *guard) question(request *jsonrpc.Request, params map[string]any) {
	ctx, cancel := context.WithCancel(g.upstream.Context())
	key := fmt.Sprint(request.ID.Raw())
	g.relay.mu.Lock()
	crowded := len(g.relay.questions) >= maxInFlight || g.relay.questions[key] != nil
	if crowded {
		g.relay.mu.Unlock()
		cancel()
		_ = g.upstream.Reply(&jsonrpc.Response{ID: request.ID, Error: invalid("too many requests are under way")})
		return
	}
	g.relay.questions[key] = cancel
	g.relay.mu.Unlock()
	go func() {
		response := &jsonrpc.Response{ID: request.ID}
		if answer, refusal := g.consult(ctx, g.carrier(), request.Method, params); refusal != nil {
			response.Error = refusal
		} else {
			response.Result, _ = json.Marshal(answer) // it was parsed, so it encodes
		}
		wanted := ctx.Err() == nil
		if g.end(g.relay.questions, key); wanted {
			_ = g.upstream.Reply(response)
		}
	}()
}

// carrier picks the exchange through which a modern client can be asked. A
// legacy server does not say which request its question belongs to.
func (g *guard) carrier() *exchange {
	g.mu.Lock()
	defer g.mu.Unlock()
	for x := range g.exchanges {
		if slices.Contains([]string{"tools/call", "prompts/get", "resources/read"}, x.method) {
			return x
		}
	}
	return nil
}

// consult puts one of the server's questions to the client.
func (g *guard) consult(ctx context.Context, via *exchange, method string, params map[string]any) (any, *jsonrpc.Error) {
	if g.DenyNested && strings.Contains(schema.Fold(method), "sampling") && g.refuses("sampling", "", "the agent policy has denyNested") {
		return nil, invalid("the agent policy allows no sampling")
	}
	switch {
	case !g.modern:
		return g.client.request(ctx, method, params)
	case method == "ping":
		return struct{}{}, nil
	case via == nil:
		return nil, invalid("this client can be asked only during one of its own requests")
	}
	return via.ask(ctx, method, params)
}

// notified handles the client's notifications.
func (g *guard) notified(m message) {
	switch {
	case m.method == "notifications/cancelled":
		g.mu.Lock()
		defer g.mu.Unlock()
		for x := range g.exchanges {
			if canon.Equal(x.id, m.params["requestId"]) {
				x.cancel()
			}
		}
	case m.method == "notifications/initialized":
		g.offer.wake()
	case strings.HasPrefix(m.method, "notifications/") && !g.upstream.Modern():
		// A request without an id is dropped: a lenient server would run it.
		sent := make(chan struct{})
		go func() { defer close(sent); _ = g.upstream.Notify(m.method, g.upstreamParams(m.params)) }()
		select { // in order, unless the server has stopped reading
		case <-sent:
		case <-time.After(farewell):
		}
	}
}

var filterByNotice = map[string]string{
	"notifications/tools/list_changed": "toolsListChanged", "notifications/prompts/list_changed": "promptsListChanged", "notifications/resources/list_changed": "resourcesListChanged",
}

// announce tells a legacy client of a change, and a modern one if it listens for that.
func (g *guard) announce(method string, params map[string]any) {
	if !g.modern {
		g.client.notify(method, params)
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for x := range g.exchanges {
		filter := object(x.params["notifications"])
		uris, _ := filter["resourceSubscriptions"].([]any)
		if x.method == "subscriptions/listen" && (filter[filterByNotice[method]] == true || slices.Contains(uris, any(text(params["uri"])))) {
			g.client.notify(method, x.tagged(params))
		}
	}
}

func (x *exchange) tagged(params map[string]any) map[string]any {
	return jsonobject.Merged(params, map[string]any{"_meta": jsonobject.Merged(object(params["_meta"]), map[string]any{mcp.MetaKeySubscriptionID: x.id})})
}

// listen serves a modern client's subscription until it cancels that.
func (x *exchange) listen() (any, *jsonrpc.Error) {
	uris, _ := object(x.params["notifications"])["resourceSubscriptions"].([]any)
	if x.upstream.Modern() && len(uris) > 0 {
		go x.subscribe(x.ctx, map[string]any{"resourceSubscriptions": uris})
	} else {
		for _, uri := range uris {
			if _, err := x.upstream.Call(x.ctx, "resources/subscribe", map[string]any{"uri": uri}); err != nil {
				return nil, x.explain(err)
			}
		}
	}
	x.client.notify("notifications/subscriptions/acknowledged", x.tagged(map[string]any{"notifications": x.params["notifications"]}))
	select {
	case <-x.ctx.Done():
	case <-x.client.left:
	case <-x.upstream.Context().Done():
	}
	return x.complete(x.method, x.tagged(nil)), nil
}

// subscribe listens to a modern server until either side ends that.
func (g *guard) subscribe(ctx context.Context, filter map[string]any) {
	_, _ = g.upstream.Call(ctx, "subscriptions/listen", map[string]any{"notifications": filter})
}

// standIn serves a legacy client what a modern server has no method for.
func (x *exchange) standIn() (any, *jsonrpc.Error) {
	switch uri := text(x.params["uri"]); x.method {
	case "logging/setLevel":
		x.logLevel.Store(text(x.params["level"]))
	case "resources/unsubscribe":
		x.end(x.relay.subscriptions, uri)
	case "resources/subscribe":
		x.end(x.relay.subscriptions, uri)
		ctx, cancel := context.WithCancel(x.upstream.Context())
		x.relay.mu.Lock()
		defer x.relay.mu.Unlock()
		x.relay.subscriptions[uri] = cancel
		go x.subscribe(ctx, map[string]any{"resourceSubscriptions": []string{uri}})
	}
	return x.complete(x.method, map[string]any{}), nil
}
