// Package proxy is a stdio MCP server that stands in front of another, and lets
// its client see and call only what was signed. It speaks the protocol, and asks
// package enforce what may pass.
//
// Each request of the client is an exchange (exchange.go) with a goroutine of its
// own. It waits its turn (queue.go), and route.go sends it to its handler. Either
// side may speak the modern protocol or a legacy one, and translate.go hides the
// difference. Three more goroutines keep things current: one the connection to the
// server (upstream.go), one the rules in force (follow.go), and one what is offered
// of the server's lists (lists.go).
//
// Each type that is shared has its own lock. Most are held only for a moment, by a
// method of that type which calls nothing else. These are held longer:
//
//   - list.fetchMu: by whoever asks the server for that list, until it is compared.
//   - follower.mu: by whoever reads the approval's files, until the new rules are in force.
//   - exchange.askMu: by whoever has a question open with a modern client, until its answer.
//   - backlog.mu: by a connection's reader, while it handles one message of the server.
//   - client.writeMu and auditMu: for one write.
//
// None of the first four is taken while another of them is held. The reader never
// waits for an answer of the server, since only the reader could deliver it.
package proxy

import (
	"cmp"
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Config is what to guard, and how.
type Config struct {
	Server mcpclient.Server
	// Timeout bounds the handshake, a listing, and the wait for a sign of life.
	Timeout time.Duration
	// Approval is the one to start with.
	*enforce.Approval
	// Unapproved, if set, says why there is no approval to start with. Approval then has only a name and settings.
	Unapproved error
	// Admit returns the approval that holds now. It is the same pointer for as
	// long as nothing has changed, and an error while nothing may be served.
	// If Admit is nil, the first approval holds for ever.
	Admit func() (*enforce.Approval, error)
	// Observe makes guard report its decisions and enforce none.
	Observe bool
	// Audit gets a line of JSON for each decision. It may be nil.
	Audit io.Writer
	// User and Host go into each line of the audit log.
	User, Host string
	// Keep is given the server's tools that are withheld until someone reviews them. It may be nil.
	Keep func(serverVersion string, tools []manifest.Definition)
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

// A guard stands between one client and its server.
type guard struct {
	config   Config
	client   *client
	upstream *upstream

	// firstRequest says which protocol the client speaks.
	firstRequest message
	// greeted is closed once that request is handled. Nothing is announced before.
	greeted chan struct{}
	// wasGreetedAlone is set if the client was greeted before a server could be started.
	wasGreetedAlone bool
	// statusIsShown says whether the client knows of guard's own tool.
	statusIsShown atomic.Bool
	settings      settings

	follower follower
	rates    enforce.RateLimiter
	tasks    taskSet
	lists    listSet

	exchanges exchangeSet
	queue     queue
	workers   *workers

	auditMu sync.Mutex
}

// Serve returns nil when the client leaves. The server's processes have ended by then.
func Serve(ctx context.Context, config Config, stdin io.Reader, stdout io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	g := &guard{
		config:   config,
		client:   newClient(stdin, stdout),
		upstream: newUpstream(),
		greeted:  make(chan struct{}),
		lists:    newListSet(),
		workers:  newWorkers(ctx.Done()),
	}
	g.follower.rules.Store(enforce.NewRules(config.Approval))
	if config.Unapproved != nil {
		g.follower.err = config.Unapproved
		g.follower.rules.Store(g.rules().Suspend(config.Unapproved))
		g.reportSuspension(config.Unapproved)
	}
	go g.followApproval(ctx)

	first, ok := g.awaitFirstRequest(ctx)
	if !ok {
		return cmp.Or(g.client.failure(), config.Unapproved)
	}
	g.firstRequest = first
	g.client.introduce(first)
	g.reportIneligible(nil)
	// There may be no approval, or it may have ended while guard waited. Then no server may start.
	if err := g.follower.failure(); err != nil && !config.Observe {
		if !g.explains() {
			g.client.fail(first.id, unavailable("the server was not started, because it is no longer approved"))
			return err
		}
		if err := g.serveUnapproved(ctx); err != nil {
			return err
		}
	}
	go g.stopAfterClient(ctx, stop)

	gaveUp := make(chan error, 1)
	go func() { gaveUp <- g.keepConnected(ctx) }()
	g.serve(ctx)
	stop()
	err := <-gaveUp
	// Requests that the end of the connection cut short still get an answer.
	runBriefly(g.workers.wait)
	return cmp.Or(g.client.failure(), err)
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

// serve handles the client's messages until it leaves, or no server is to be had.
func (g *guard) serve(ctx context.Context) {
	select {
	case <-g.greeted:
	case <-g.upstream.closed:
	}
	if g.upstream.latest() == nil {
		if !g.wasGreetedAlone {
			g.client.fail(g.firstRequest.id, unavailableAfter(g.upstream.lastFailure(), "the server could not be started or reached"))
		}
		return
	}
	go g.keepListsFresh(ctx)

	if clientLeft := g.handleUntil(g.upstream.closed); !clientLeft {
		// Requests that were on their way when guard gave up still get an answer.
		grace, cancel := context.WithTimeout(ctx, gracePeriod)
		defer cancel()
		g.handleUntil(grace.Done())
	}
	runBriefly(g.workers.wait)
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

// isClosed does not wait.
func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// runBriefly waits for work, but no longer than the grace period. The work is not stopped.
func runBriefly(work func()) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		work()
	}()
	select {
	case <-finished:
	case <-time.After(gracePeriod):
	}
}
