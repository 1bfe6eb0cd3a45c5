package proxy

import (
	"context"
	"math"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// filterByNotice gives the member of a modern subscription that asks for each change notice.
var filterByNotice = map[string]string{
	"notifications/tools/list_changed":     "toolsListChanged",
	"notifications/prompts/list_changed":   "promptsListChanged",
	"notifications/resources/list_changed": "resourcesListChanged",
}

// announce tells a legacy client of a change, and a modern one if it listens for that.
func (g *guard) announce(method string, params map[string]any) {
	if !g.clientIsModern {
		g.client.notify(method, params)
		return
	}
	for _, x := range g.exchanges.withMethod("subscriptions/listen") {
		if x.listensFor(method, text(params["uri"])) {
			g.client.notify(method, x.withSubscriptionID(params))
		}
	}
}

// announceAllLists tells the client to fetch every list again.
func (g *guard) announceAllLists() {
	// Templates and resources share a notice.
	announced := map[string]bool{}
	for _, l := range g.lists.all {
		if g.serverHas(l) && !announced[l.Notice()] {
			g.announce(l.Notice(), nil)
			announced[l.Notice()] = true
		}
	}
}

func (x *exchange) subscribedURIs() []any {
	uris, _ := object(x.params["notifications"])["resourceSubscriptions"].([]any)
	return uris
}

// listensFor reports whether a subscription covers a notice. The URI is that of an updated resource.
func (x *exchange) listensFor(method, uri string) bool {
	if member, isListNotice := filterByNotice[method]; isListNotice {
		return object(x.params["notifications"])[member] == true
	}
	return slices.Contains(x.subscribedURIs(), any(uri))
}

// withSubscriptionID says which subscription a message belongs to.
func (x *exchange) withSubscriptionID(params map[string]any) map[string]any {
	meta := with(object(params["_meta"]), mcp.MetaKeySubscriptionID, x.id)
	return with(params, "_meta", meta)
}

// listen serves a modern client's subscription until it cancels that. It works
// without an approval too, since it is how the client hears of the next one.
func (x *exchange) listen() (any, *jsonrpc.Error) {
	if err := x.subscribeToResources(x.subscribedURIs()); err != nil {
		return nil, x.errorForClient(err)
	}
	accepted := map[string]any{"notifications": x.params["notifications"]}
	x.client.notify("notifications/subscriptions/acknowledged", x.withSubscriptionID(accepted))
	select {
	case <-x.ctx.Done():
	case <-x.client.left:
	case <-x.upstream.Context().Done():
	}
	return x.completeResult(x.method, x.withSubscriptionID(nil)), nil
}

// subscribeToResources passes a modern client's subscription to either kind of server.
func (x *exchange) subscribeToResources(uris []any) error {
	if x.upstream.Modern() && len(uris) > 0 {
		go x.listenToServer(x.ctx, map[string]any{"resourceSubscriptions": uris})
		return nil
	}
	for _, uri := range uris {
		_, err := x.upstream.Call(x.ctx, "resources/subscribe", map[string]any{"uri": uri})
		if err == nil {
			continue
		}
		if refusal := x.blocked(); refusal != nil {
			return blockedError{refusal: refusal}
		}
		return err
	}
	return nil
}

// subscribeToResource passes a legacy client's subscription to a modern server.
func (g *guard) subscribeToResource(uri string) {
	ctx, isNew := g.subscriptions.start(g.upstream.Context(), uri, math.MaxInt)
	if isNew {
		go func() {
			g.listenToServer(ctx, map[string]any{"resourceSubscriptions": []string{uri}})
			if ctx.Err() == nil {
				// The server has ended it, so the client may subscribe again.
				g.subscriptions.cancel(uri)
			}
		}()
	}
}

// subscribeToLists asks a modern server for its change notices.
func (g *guard) subscribeToLists(ctx context.Context) {
	filter := map[string]any{}
	for _, member := range filterByNotice {
		filter[member] = true
	}
	g.listenToServer(ctx, filter)
	g.lists.subscribed.Store(false)
}

// listenToServer keeps a subscription open until either side ends it.
func (g *guard) listenToServer(ctx context.Context, filter map[string]any) {
	_, _ = g.upstream.Call(ctx, "subscriptions/listen", map[string]any{"notifications": filter})
}
