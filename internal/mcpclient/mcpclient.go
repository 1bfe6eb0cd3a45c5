// Package mcpclient connects to MCP servers and returns their results as they were
// sent.
//
// It speaks through go-sdk's transports but not its client, which decodes
// results into structs that drop members and round numbers, cannot send an
// empty cursor, and waits for ever on a silent server/discover.
package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A Server is a command to run or a URL to connect to. scan.Server explains the fields.
type Server struct {
	Command []string
	Env     []string
	Dir     string
	Inherit func(name string) bool

	URL    string
	Header http.Header
	Token  func(ctx context.Context, refusal *http.Response) (string, error)
}

// Name identifies the server without its arguments or path, which may be secret.
func (s Server) Name() string {
	if len(s.Command) > 0 {
		return s.Command[0]
	}
	return Origin(s.URL)
}

// A Client is who connects. The zero Client is a scanner.
type Client struct {
	Warn func(string)
	// ListLimit, if set, gives the most bytes that the server's lists may take.
	ListLimit func() int

	// The rest is for a client that stands in for another, and stays connected.
	Info, Capabilities any
	Version            string        // the protocol to ask for first
	Handshake          time.Duration // how long that may take
	// Receive gets the server's requests and notifications, in order.
	Receive func(*Session, *jsonrpc.Request)
}

// Use connects to the server, calls work, and ends the connection and the
// server's processes. Neither the error nor a warning quotes a secret.
func Use(ctx context.Context, server Server, client Client, work func(*Session) error) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	if client.Receive == nil {
		client.Info, client.Capabilities = scannerInfo, scannerCapabilities
	}
	v := &dialer{server: server, client: client, secrets: secretsOf(server), abort: abort}
	warn := client.Warn

	tooSlow := time.AfterFunc(cmp.Or(client.Handshake, math.MaxInt64), func() { abort(context.DeadlineExceeded) })
	session, err := v.open(ctx)
	tooSlow.Stop()
	end := func() string { return "" }
	if session != nil {
		end = sync.OnceValue(session.close)
	}
	defer end() // even if work panics
	if err == nil {
		err = work(session)
	}
	if err != nil && ctx.Err() != nil {
		err = stopped(ctx, session)
	}
	lastWords := end()
	if stray := v.stray.Load(); stray != nil && warn != nil {
		warn(fmt.Sprintf("%s: skipped output that is not MCP, starting with: %s", server.Name(), *stray))
	}
	if err != nil {
		return fmt.Errorf("%s: %w%s", server.Name(), err, lastWords)
	}
	return nil
}

// A dialer is the state that all connections to one server share.
type dialer struct {
	server   Server
	client   Client
	secrets  *secrets
	abort    context.CancelCauseFunc
	received atomic.Int64
	stray    atomic.Pointer[string] // the first line of stdout that was not a message
}

// open returns the last session that it tried, even with an error.
func (v *dialer) open(ctx context.Context) (*Session, error) {
	dial := v.dialStreamable
	if len(v.server.Command) > 0 {
		dial = v.dialStdio
	}
	first := (*Session).discoverFirst
	if slices.Contains(legacyVersions, v.client.Version) {
		first = (*Session).initializeFirst
	}
	session, err := v.connect(ctx, dial, first)
	if _, lost := errors.AsType[lostError](err); lost && session != nil && ctx.Err() == nil {
		session.close()
		session, err = v.connect(ctx, dial, (*Session).initializeFirst)
	}
	if !suggestsLegacySSE(err) {
		return session, err
	}
	session.close()
	session, legacyErr := v.connect(ctx, v.dialSSE, (*Session).initializeFirst)
	if session == nil && !deniesAccess(legacyErr) {
		return nil, err
	}
	return session, legacyErr
}

func (v *dialer) connect(ctx context.Context, dial func(context.Context) (link, error), handshake func(*Session) error) (*Session, error) {
	l, err := dial(ctx)
	if err != nil {
		return nil, err
	}
	session := newSession(ctx, l, v)
	return session, handshake(session)
}

func stopped(ctx context.Context, session *Session) error {
	cause := context.Cause(ctx)
	if !errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	awaited := "the connection"
	if session != nil {
		awaited = *session.lastMethod.Load()
	}
	return timeoutError(awaited)
}

type timeoutError string

func (e timeoutError) Error() string {
	return "timeout while waiting for " + string(e) + "; if the server is only slow, allow it more time"
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }

func (c Client) isScanner() bool { return c.Receive == nil }
