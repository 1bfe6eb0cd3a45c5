package proxy

import (
	"fmt"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A backlog holds back what the server says before its connection is open and the client is greeted.
type backlog struct {
	mu       sync.Mutex
	released bool
	held     []func()
}

// run does the work at once if the backlog is released, and else when it is.
func (b *backlog) run(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.released {
		work()
	} else if len(b.held) < maxInFlight {
		b.held = append(b.held, work)
	}
}

func (b *backlog) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, work := range b.held {
		work()
	}
	b.held = nil
	b.released = true
}

// receive runs on the session's reader, so that notifications keep their order.
func (g *guard) receive(c *connection, from *mcpclient.Session, request *jsonrpc.Request) {
	c.backlog.run(func() {
		// Any other session was an attempt to connect that came to nothing.
		if from == c.Session {
			g.handleServerMessage(c, request)
		}
	})
}

// handleServerMessage takes in a request or a notification of the server.
func (g *guard) handleServerMessage(c *connection, request *jsonrpc.Request) {
	params, err := canon.Parse(request.Params)
	malformed := err != nil && len(request.Params) > 0
	switch {
	case malformed && request.IsCall():
		_ = c.Reply(&jsonrpc.Response{ID: request.ID, Error: invalid("the request is malformed")})
	case malformed:
		g.config.Say("the server's " + request.Method + " is malformed, and was dropped")
	case request.IsCall():
		g.handleServerRequest(c, request, object(params))
	default:
		g.handleServerNotification(c, request.Method, object(params))
	}
}

// handleServerNotification passes a notification on, unless it is meant for guard itself.
func (g *guard) handleServerNotification(c *connection, method string, params map[string]any) {
	changedList := g.lists.withNotice(method)
	switch {
	case method == "notifications/cancelled":
		c.questions.cancel(fmt.Sprint(params["requestId"]))
	case method == "notifications/subscriptions/acknowledged":
		c.noteAcknowledgement(object(params["notifications"]))
	case g.blocked() != nil:
		// Logs and progress are the server's words too. The next approval fetches every list.
	case changedList != nil:
		// The client hears of a filtered list only if what it is offered changes.
		g.lists.wake()
		if changedList.Capability == "resources" && !g.rules().Filters(finding.Resource) {
			g.announce(method, params)
		}
	case method == "notifications/resources/updated":
		g.announce(method, params)
	case method == taskNotice:
		g.handleTaskNotification(params)
	case containsFold([]string{taskNotice}, method):
		// A lenient client would take this for a task's state, which guard has not checked.
	case strings.HasPrefix(method, "notifications/"):
		g.client.notify(method, params)
	}
}

// handleClientNotification drops a request that lacks an id, since a lenient server would run it.
func (g *guard) handleClientNotification(m message) {
	c := g.upstream.latest()
	switch {
	case m.method == "notifications/cancelled":
		g.exchanges.cancel(m.params["requestId"])
	case m.method == "notifications/initialized":
		g.lists.wake()
	case strings.HasPrefix(m.method, "notifications/") && !c.Modern():
		// Waiting keeps the order, unless the server has stopped reading.
		runBriefly(func() { _ = c.Notify(m.method, g.paramsForServer(c, m.params)) })
	}
}
