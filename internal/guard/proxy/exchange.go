package proxy

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

const (
	// maxAnswerWait is how long a modern client may take to come back with an answer.
	maxAnswerWait = 15 * time.Minute
	// questionKey names the one question in each input_required result.
	questionKey = "ssx"
)

// An exchange is one request of the client, from its arrival to its answer.
//
// A modern client is asked something by answering it with input_required. It
// then sends the request again, and the exchange goes on under the new id. So
// the id and awaitedState change, under the lock of the exchangeSet.
type exchange struct {
	*guard
	message
	ctx    context.Context
	cancel context.CancelFunc

	// askMu lets one question be open at a time.
	askMu        sync.Mutex
	awaitedState string
	resumed      chan message
}

// handle starts the work on one message of the client.
func (g *guard) handle(m message) {
	switch {
	case m.isNotification():
		g.handleClientNotification(m)
	case m.method == "initialize" && g.clientIsModern:
		g.client.fail(m.id, invalid("this connection speaks "+mcpclient.ModernVersion))
	case m.method == "initialize", m.method == "server/discover" && g.clientIsModern:
		// The greeting is no exchange, because it must be written before anything else.
		g.client.reply(m.id, g.greeting(m))
	case text(m.params["requestState"]) != "":
		if resumed := g.exchanges.resume(m); !resumed {
			g.client.fail(m.id, invalid("this requestState is unknown, or has expired"))
		}
	default:
		g.startExchange(m)
	}
}

// startExchange gives a request a goroutine of its own, so that a slow one holds up no other.
func (g *guard) startExchange(m message) {
	// Only an answer to a question that guard has asked may count.
	delete(m.params, "inputResponses")

	ctx, cancel := context.WithCancel(context.Background())
	x := &exchange{guard: g, message: m, ctx: ctx, cancel: cancel, resumed: make(chan message, 1)}
	if added := g.exchanges.add(x); !added {
		cancel()
		g.client.fail(m.id, invalid("more requests are under way than the limit"))
		return
	}
	g.running.Go(x.run)
}

// run works out the answer and sends it.
func (x *exchange) run() {
	defer x.cancel()
	result, err := x.route()

	// An open question has used up the id. Its answer brings the next one.
	x.askMu.Lock()
	defer x.askMu.Unlock()
	id := x.exchanges.remove(x)
	switch {
	case x.ctx.Err() != nil:
		// A cancelled request gets no answer.
	case err != nil:
		x.client.fail(id, err)
	default:
		x.client.reply(id, result)
	}
}

// ask puts a question to the client.
func (x *exchange) ask(ctx context.Context, method string, params map[string]any) (any, *jsonrpc.Error) {
	if !x.clientIsModern {
		return x.client.request(ctx, method, params)
	}
	x.askMu.Lock()
	defer x.askMu.Unlock()

	state := rand.Text()
	id, underWay := x.exchanges.park(x, state)
	if !underWay || x.ctx.Err() != nil {
		return nil, invalid("the client's request has ended")
	}
	question := map[string]any{"method": method, "params": copyObject(params)}
	x.client.reply(id, map[string]any{
		"resultType":    "input_required",
		"requestState":  state,
		"inputRequests": map[string]any{questionKey: question},
	})
	select {
	case next := <-x.resumed:
		// Only the answer is read, so the new request cannot change what was confirmed.
		if answer := object(next.params["inputResponses"])[questionKey]; answer != nil {
			return answer, nil
		}
	case <-time.After(maxAnswerWait):
		x.cancel()
	case <-x.client.left:
		x.cancel()
	}
	return nil, invalid("the client did not answer")
}

// An exchangeSet holds the exchanges that are under way.
type exchangeSet struct {
	mu  sync.Mutex
	all map[*exchange]bool
}

// add fails if too many exchanges are under way.
func (s *exchangeSet) add(x *exchange) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.all) >= maxInFlight {
		return false
	}
	if s.all == nil {
		s.all = map[*exchange]bool{}
	}
	s.all[x] = true
	return true
}

// remove returns the id under which the exchange must be answered.
func (s *exchangeSet) remove(x *exchange) (id any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.all, x)
	return x.id
}

// park makes an exchange wait for a request that carries the state.
func (s *exchangeSet) park(x *exchange, state string) (id any, underWay bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	x.awaitedState = state
	return x.id, s.all[x]
}

// resume hands a request to the exchange that waits for its state, if there is one.
func (s *exchangeSet) resume(m message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for x := range s.all {
		if x.awaitedState == text(m.params["requestState"]) && x.method == m.method {
			x.awaitedState = ""
			x.id = m.id
			x.resumed <- m
			return true
		}
	}
	return false
}

func (s *exchangeSet) cancel(id any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for x := range s.all {
		if canon.Equal(x.id, id) {
			x.cancel()
		}
	}
}

// withMethod returns the exchanges that have one of the methods, in no order.
func (s *exchangeSet) withMethod(methods ...string) []*exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	var found []*exchange
	for x := range s.all {
		if slices.Contains(methods, x.method) {
			found = append(found, x)
		}
	}
	return found
}
