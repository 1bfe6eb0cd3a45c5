package proxy

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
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

	ticket *ticket

	// Only the exchange's own goroutine uses these.
	attempt
	progress

	// askMu lets one question be open at a time.
	askMu        sync.Mutex
	awaitedState string
	resumed      chan message
}

// An attempt is the work on a request over one connection.
type attempt struct {
	server *connection
	// listWasCut is set if the connection was lost before a list for the request had come.
	listWasCut bool
	// recheck, if set, decides again before a modern server gets the request once more, with answers.
	recheck func() *enforce.Refusal
	// sentAt is when a call went out.
	sentAt time.Time
}

// progress is what a request keeps from one attempt to the next.
type progress struct {
	// admitted is the tool as it was when the call passed its checks, and was confirmed.
	admitted *enforce.Tool
	// counted is set once the rate limit and the audit log have the call.
	counted bool
	// attempts counts the connections that it was handed to.
	attempts int
	// begun is set once the server has asked something back, and so has worked on it.
	begun bool
}

// handle starts the work on one message of the client.
func (g *guard) handle(m message) {
	switch {
	case m.isNotification():
		g.handleClientNotification(m)
	case m.method == "initialize":
		// A greeting is no exchange, because it must be written before anything else.
		g.initialize(m)
	case m.method == "server/discover" && g.client.isModern():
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
	g.client.hasChosen = true
	// Only an answer to a question that guard has asked may count. A task's questions go to the client itself.
	if m.method != "tasks/update" {
		delete(m.params, "inputResponses")
	}

	ctx, cancel := context.WithCancel(context.Background())
	x := &exchange{guard: g, message: m, ctx: ctx, cancel: cancel, resumed: make(chan message, 1)}
	if added := g.exchanges.add(x); !added {
		cancel()
		g.client.fail(m.id, invalid("more requests are under way than the limit"))
		return
	}
	x.ticket = g.queue.newTicket()
	// A ping has no order to keep, and its sender may give up if it waits.
	if m.method != "ping" {
		g.queue.join(x.ticket)
	}
	g.workers.start(x.run)
}

// run works out the answer and sends it.
func (x *exchange) run() {
	defer x.cancel()
	result, err := x.answer()
	x.leaveQueue()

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

// answer routes the request, and does so again on the next connection if the server never got it.
func (x *exchange) answer() (any, *jsonrpc.Error) {
	for {
		x.queue.awaitTurn(x.ctx, x.ticket)
		if x.ctx.Err() != nil {
			return nil, errCancelled
		}
		x.attempt = attempt{server: x.upstream.latest()}
		result, err := x.route()
		if err != errTryAgain {
			return result, err
		}
		x.queue.join(x.ticket)
		if !x.awaitNextConnection() {
			return nil, unavailableAfter(x.upstream.lastFailure(), "the request did not run, because the server is not connected")
		}
	}
}

// awaitNextConnection reports false if there is no sense in waiting any longer.
func (x *exchange) awaitNextConnection() bool {
	// Without an approval, no connection is opened.
	for x.blocked() == nil && x.ctx.Err() == nil && !isClosed(x.upstream.closed) {
		moment, cancel := context.WithTimeout(x.ctx, admitInterval)
		next := x.upstream.after(moment, x.server)
		cancel()
		if next != nil {
			return true
		}
	}
	return false
}

// interruption returns an error if a request's checks were cut short, so that they decided nothing.
func (x *exchange) interruption() *jsonrpc.Error {
	switch {
	case x.ctx.Err() != nil:
		return errCancelled
	case x.listWasCut:
		return errTryAgain
	}
	return nil
}

// leaveQueue lets the next request go.
func (x *exchange) leaveQueue() { x.queue.leave(x.ticket) }

// ask puts a question to the client.
func (x *exchange) ask(ctx context.Context, method string, params map[string]any) (any, *jsonrpc.Error) {
	if !x.client.isModern() {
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
