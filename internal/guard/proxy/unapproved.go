package proxy

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/finding"
)

// serveUnapproved serves guard's own tool to a client whose server may not be started.
// It returns nil as soon as the server may, and the refusal if the client leaves first.
func (g *guard) serveUnapproved(ctx context.Context) error {
	g.answerAlone(g.firstRequest)
	g.wasGreetedAlone = true
	ticker := time.NewTicker(admitInterval)
	defer ticker.Stop()
	for {
		refusal := g.follower.failure()
		if refusal == nil {
			return nil
		}
		select {
		case m, ok := <-g.client.messages:
			if !ok {
				return refusal
			}
			g.answerAlone(m)
		case <-ticker.C:
		case <-ctx.Done():
			return refusal
		}
	}
}

// answerAlone answers a message without a server.
func (g *guard) answerAlone(m message) {
	if m.isNotification() {
		return
	}
	if m.method == "subscriptions/listen" {
		// This is how a modern client will hear of the server's tools.
		g.startExchange(m)
		return
	}
	result, err := g.resultAlone(m)
	if err != nil {
		g.client.fail(m.id, err)
		return
	}
	g.client.reply(m.id, result)
}

func (g *guard) resultAlone(m message) (any, *jsonrpc.Error) {
	nothing := g.rules().EmptyOffer(finding.Tool, nil)
	switch {
	case m.method == "initialize":
		g.client.introduce(m)
		return g.greeting(m), nil
	case m.method == "server/discover" && g.client.isModern():
		return g.greeting(m), nil
	case m.method == "ping":
		return g.completeResult(m.method, map[string]any{}), nil
	case m.method == "tools/list":
		return g.completeResult(m.method, map[string]any{"tools": g.withStatusTool(nothing)}), nil
	case m.method == "tools/call" && m.params["name"] == statusTool:
		return g.explanation(nothing), nil
	case m.method == "tools/call":
		name := text(m.params["name"])
		refusal := nothing.CheckUse(name)
		g.report(refuse, "call", name, refusal)
		return g.refusedCall(refusal), nil
	}
	return nil, methodNotFound()
}
