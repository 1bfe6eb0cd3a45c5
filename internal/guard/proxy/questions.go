package proxy

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// handleServerRequest passes a legacy server's question to the client, and the answer back.
func (g *guard) handleServerRequest(c *connection, request *jsonrpc.Request, params map[string]any) {
	key := fmt.Sprint(request.ID.Raw())
	ctx, ok := c.questions.start(c.ctx, key, maxInFlight)
	if !ok {
		_ = c.Reply(&jsonrpc.Response{ID: request.ID, Error: invalid("too many requests are under way")})
		return
	}
	go func() {
		answer, err := g.askForServer(ctx, g.exchangeToAskThrough(), request.Method, params)
		if ctx.Err() != nil {
			// The server has taken the question back, or is gone.
			return
		}
		c.questions.cancel(key)
		response := &jsonrpc.Response{ID: request.ID}
		if err != nil {
			response.Error = err
		} else {
			response.Result, _ = json.Marshal(answer) // It was parsed, so it encodes.
		}
		_ = c.Reply(response)
	}()
}

// exchangeToAskThrough picks an exchange through which a modern client can be
// asked, or nil. A legacy server does not say which request its question belongs to.
func (g *guard) exchangeToAskThrough() *exchange {
	candidates := g.exchanges.withMethod("tools/call", "prompts/get", "resources/read")
	if len(candidates) == 0 {
		return nil
	}
	return candidates[0]
}

// askForServer puts one of the server's questions to the client, if the rules allow it.
func (g *guard) askForServer(
	ctx context.Context, via *exchange, method string, params map[string]any,
) (any, *jsonrpc.Error) {
	if method == "ping" && (g.client.isModern() || g.blocked() != nil) {
		return struct{}{}, nil
	}
	refusal := g.rules().Suspension()
	if enforced := g.reportRefusal("question", method, refusal); enforced {
		return nil, invalid("the question was refused, because " + refusal.Reason)
	}
	if enforced := g.reportRefusal("sampling", "", g.rules().CheckSampling(method)); enforced {
		return nil, invalid("the agent policy allows no sampling")
	}

	answer, err := g.askClient(ctx, via, method, params)
	// The approval may have ended while a person thought about the answer.
	if refusal := g.blocked(); refusal != nil {
		g.report(refuse, "question", method, refusal)
		return nil, invalid("the answer is withheld, because " + refusal.Reason)
	}
	return answer, err
}

// askClient asks a legacy client directly, and a modern one through an exchange.
func (g *guard) askClient(
	ctx context.Context, via *exchange, method string, params map[string]any,
) (any, *jsonrpc.Error) {
	if !g.client.isModern() {
		return g.client.request(ctx, method, questionForLegacyClient(method, params))
	}
	if via == nil {
		return nil, invalid("this client can be asked only during one of its own requests")
	}
	return via.ask(ctx, method, params)
}
