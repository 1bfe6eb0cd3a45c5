package proxy

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

const (
	// steadyTime is how long a connection that nobody uses must last, for its end not to count as a failure.
	steadyTime = 10 * time.Second
	// drainTime is how long the calls on a lost connection may still take to get their answers.
	drainTime = 2 * time.Second
)

// A connection is one session with the server, and all that ends with it.
type connection struct {
	*mcpclient.Session
	// ctx ends, with the cause, when the connection is lost.
	ctx context.Context
	end context.CancelCauseFunc
	// used is set once it has carried a request of the client, other than for a list. A client
	// asks for lists unprompted, so those would keep a server that always crashes going.
	used atomic.Bool

	backlog       backlog
	questions     cancelSet // by the id of the server's request
	subscriptions cancelSet // by the URI of the resource
	// listFilter says which change notices a modern server has agreed to send.
	listFilter atomic.Pointer[map[string]any]
}

func (c *connection) isLost() bool { return c.ctx.Err() != nil }

// connect runs one connection from its handshake to its end, and returns why it
// ended, or nil if guard is stopping. One that was lost before it had served counts as
// a failure, so that a server which crashes after each start is not started for ever.
func (g *guard) connect(ctx context.Context) (served bool, err error) {
	wasLost := false
	c := new(connection)
	standIn := g.standIn()
	standIn.Receive = func(from *mcpclient.Session, request *jsonrpc.Request) { g.receive(c, from, request) }

	err = mcpclient.Use(ctx, g.config.Server, standIn, func(session *mcpclient.Session) error {
		opened := time.Now()
		c.Session = session
		c.ctx, c.end = context.WithCancelCause(session.Context())
		defer c.end(nil)
		if g.upstream.latest() == nil {
			g.openFirst(c)
		} else {
			g.openAgain(c)
		}
		if c.Modern() {
			go c.listenForLists()
		}

		<-c.ctx.Done()
		c.Drain(drainTime)
		served = c.used.Load() || time.Since(opened) >= steadyTime
		cause := context.Cause(c.ctx)
		wasLost = !errors.Is(cause, context.Cause(ctx))
		return cause
	})
	if ctx.Err() != nil && !wasLost {
		return served, nil
	}
	return served, err
}

// openFirst answers the client's first request, before anything of the server reaches it.
func (g *guard) openFirst(c *connection) {
	g.upstream.replace(c)
	if g.wasGreetedAlone {
		g.announce(g.lists.withKind(finding.Tool).Notice(), nil)
	} else {
		g.handle(g.firstRequest)
	}
	close(g.greeted)
	c.backlog.release()
	if g.client.isModern() || g.wasGreetedAlone {
		// A legacy client says when it is ready, with notifications/initialized.
		g.lists.wake()
	}
}

// openAgain puts a connection in the place of a lost one. No list of the old
// one counts for it, so each is compared again before it is used.
func (g *guard) openAgain(c *connection) {
	c.backlog.release()
	g.restoreSettings(c)
	g.upstream.replace(c)
	g.config.Say("guard is connected again")
	g.checkInstructions(c)
	g.lists.wake()

	// Guard keeps no copy of a list that it does not filter, so it cannot tell whether that has changed.
	resources := g.lists.withKind(finding.Resource)
	if c.has(resources) && !g.rules().Filters(finding.Resource) {
		g.announce(resources.Notice(), nil)
	}
}
