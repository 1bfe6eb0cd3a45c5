package proxy

import (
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
	if !g.client.isModern() {
		g.client.notify(method, params)
		return
	}
	for _, x := range g.exchanges.withMethod("subscriptions/listen") {
		if x.listensFor(method, params) {
			g.client.notify(method, x.withSubscriptionID(params))
		}
	}
}

// announceAllLists tells the client to fetch every list again.
func (g *guard) announceAllLists() {
	// Templates and resources share a notice.
	announced := map[string]bool{}
	for _, l := range g.lists.all {
		if g.upstream.latest().has(l) && !announced[l.Notice()] {
			g.announce(l.Notice(), nil)
			announced[l.Notice()] = true
		}
	}
}

// subscribedTo returns one of the arrays in a subscription's filter.
func (x *exchange) subscribedTo(member string) []any {
	items, _ := object(x.params["notifications"])[member].([]any)
	return items
}

// listensFor reports whether a subscription covers a notice.
func (x *exchange) listensFor(method string, params map[string]any) bool {
	if member, isListNotice := filterByNotice[method]; isListNotice {
		return object(x.params["notifications"])[member] == true
	}
	if method == taskNotice {
		return slices.Contains(x.subscribedTo("taskIds"), any(text(params["taskId"])))
	}
	return slices.Contains(x.subscribedTo("resourceSubscriptions"), any(text(params["uri"])))
}

// withSubscriptionID says which subscription a message belongs to.
func (x *exchange) withSubscriptionID(params map[string]any) map[string]any {
	meta := with(object(params["_meta"]), mcp.MetaKeySubscriptionID, x.id)
	return with(params, "_meta", meta)
}

// listen serves a modern client's subscription until it cancels that. It works
// without an approval too, since it is how the client hears of the next one.
func (x *exchange) listen() (any, *jsonrpc.Error) {
	x.leaveQueue()
	if err := x.subscribeOn(x.server); err != nil {
		return nil, x.errorForClient(err)
	}
	accepted := map[string]any{"notifications": x.params["notifications"]}
	x.client.notify("notifications/subscriptions/acknowledged", x.withSubscriptionID(accepted))
	go x.resubscribeAfter(x.server)
	select {
	case <-x.ctx.Done():
	case <-x.client.left:
	case <-x.upstream.closed:
	}
	return x.completeResult(x.method, x.withSubscriptionID(nil)), nil
}

// resubscribeAfter carries a subscription over to each later connection.
func (x *exchange) resubscribeAfter(c *connection) {
	for {
		c = x.upstream.after(x.ctx, c)
		if c == nil {
			return
		}
		if err := x.subscribeOn(c); err != nil && x.ctx.Err() == nil {
			x.config.Say("a subscription of the client could not be restored: " + err.Error())
		}
	}
}

// subscribeOn passes a modern client's subscription to either kind of server. Guard has its own for the lists.
func (x *exchange) subscribeOn(c *connection) error {
	if c == nil {
		return nil // No server may be started yet.
	}
	if c.Modern() {
		filter := map[string]any{}
		for _, member := range []string{"resourceSubscriptions", "taskIds"} {
			if items := x.subscribedTo(member); len(items) > 0 {
				filter[member] = items
			}
		}
		if len(filter) > 0 {
			go c.keepListening(x.ctx, x.paramsForServer(c, with(x.params, "notifications", filter)), func() {})
		}
		return nil
	}
	for _, uri := range x.subscribedTo("resourceSubscriptions") {
		_, err := c.Call(x.ctx, "resources/subscribe", map[string]any{"uri": uri})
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
