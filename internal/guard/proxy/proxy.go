// Package proxy is a stdio MCP server that stands in front of another, and lets
// its client see and call only what was signed. It speaks the protocol, and asks
// package enforce what may pass.
//
// Each request of the client is an exchange (exchange.go), which route.go sends
// to its handler. Either side may speak the modern protocol or a legacy one, and
// translate.go hides the difference. The rules in force follow the approval
// (follow.go), and what is offered follows the server's lists (lists.go).
package proxy

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A Config is what to guard, and how.
type Config struct {
	Server mcpclient.Server
	// Timeout bounds the handshake, a listing, and the wait for a sign of life.
	Timeout time.Duration
	// Approval is the one to start with.
	*enforce.Approval
	// Admit returns the approval that holds now. It is the same pointer for as
	// long as nothing has changed, and an error while nothing may be served.
	// If Admit is nil, the first approval holds for ever.
	Admit func() (*enforce.Approval, error)
	// Observe makes guard report its decisions and enforce none.
	Observe bool
	// Audit gets a line of JSON for each decision. It may be nil.
	Audit io.Writer
	// Say writes a line to the log. The message may hold the server's text, unescaped.
	Say func(message string)
	// ReviewCommand is the command with which a person reviews what is withheld.
	ReviewCommand string
}

const (
	// gracePeriod is how long work under way may go on once either side has left.
	gracePeriod = time.Second
	// maxInFlight bounds each kind of message that a peer can make guard hold.
	maxInFlight = 1024
)

// A guard is one connection between a client and a server.
type guard struct {
	config   Config
	client   *client
	upstream *mcpclient.Session

	// These come from the client's first request.
	clientIsModern     bool
	clientCapabilities map[string]any
	// greeted is set once that request is handled. Nothing is announced before.
	greeted atomic.Bool
	// logLevel is the one that a legacy client has set for a modern server.
	logLevel atomic.Value

	follower follower
	rates    enforce.RateLimiter
	tasks    enforce.Tasks
	lists    listSet

	exchanges     exchangeSet
	running       sync.WaitGroup
	backlog       backlog
	questions     cancelSet // by the id of the server's request
	subscriptions cancelSet // by the URI of the resource

	auditMu sync.Mutex
}

// Serve returns nil when the client leaves. The server's processes have ended by then.
func Serve(ctx context.Context, config Config, stdin io.Reader, stdout io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	g := &guard{config: config, client: newClient(stdin, stdout), lists: newListSet()}
	g.follower.rules.Store(enforce.NewRules(config.Approval))
	g.reportIneligible(nil)
	following, stopFollowing := context.WithCancel(ctx)
	defer stopFollowing()
	go g.followApproval(following)

	first, ok := g.awaitFirstRequest(ctx)
	if !ok {
		return g.client.failure()
	}
	// The approval may have ended while guard waited, and then no server may start.
	if err := g.follower.failure(); err != nil && !config.Observe {
		g.client.fail(first.id, unavailable("the server was not started, because it is no longer approved"))
		return err
	}
	go g.stopAfterClient(ctx, stop)

	err := mcpclient.Use(ctx, config.Server, g.meetClient(first), func(upstream *mcpclient.Session) error {
		// Ending the server can take seconds, in which a new approval is no news.
		defer stopFollowing()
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

// stopAfterClient makes sure that a client that leaves during a slow start
// leaves no server behind.
func (g *guard) stopAfterClient(ctx context.Context, stop context.CancelFunc) {
	select {
	case <-g.client.left:
		time.AfterFunc(2*gracePeriod, stop)
	case <-ctx.Done():
	}
}

// serve runs the connection until either side leaves.
func (g *guard) serve(first message) error {
	connection := g.upstream.Context()
	g.handle(first)
	g.greeted.Store(true)
	g.backlog.release()
	if g.clientIsModern {
		// A legacy client says when it is ready, with notifications/initialized.
		g.lists.wake()
	}
	// A listing that guard's own shutdown cuts short must not count as a failure.
	listing, stopListing := context.WithCancel(connection)
	defer stopListing()
	go g.keepListsFresh(listing)

	err := g.handleMessages(connection)
	runWithin(gracePeriod, g.running.Wait)
	return cmp.Or(err, context.Cause(connection))
}

// handleMessages returns why the server was lost, or why the client cannot be read.
func (g *guard) handleMessages(connection context.Context) error {
	if clientLeft := g.handleUntil(connection.Done()); clientLeft {
		return g.client.failure()
	}
	lost := context.Cause(connection)
	if !errors.Is(lost, context.Canceled) {
		// Requests that were on their way when the server left still get an answer.
		grace, cancel := context.WithTimeout(context.Background(), gracePeriod)
		defer cancel()
		g.handleUntil(grace.Done())
	}
	return lost
}

// handleUntil handles the client's messages until done is closed or the client's input ends.
func (g *guard) handleUntil(done <-chan struct{}) (clientLeft bool) {
	for {
		select {
		case m, ok := <-g.client.messages:
			if !ok {
				return true
			}
			g.handle(m)
		case <-done:
			return false
		}
	}
}

// runWithin waits for work, but no longer than the limit. The work is not stopped.
func runWithin(limit time.Duration, work func()) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		work()
	}()
	select {
	case <-finished:
	case <-time.After(limit):
	}
}
