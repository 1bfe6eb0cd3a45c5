// Package mcpclient connects to MCP servers and returns their results as they were
// sent.
//
// It speaks through go-sdk's transports but not its client, which decodes
// results into structs that drop members and round numbers, cannot send an
// empty cursor, and waits for ever on a silent server/discover.
//
// [Use] is the way in. A dialer opens a link, which is a connection by stdio or
// HTTP. A [Session] does the handshake over that link, and matches replies to requests.
package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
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
	TLS    TLS
}

// Name identifies the server without its arguments or path, which may be secret.
func (s Server) Name() string {
	if s.isCommand() {
		return s.Command[0]
	}
	return Origin(s.URL)
}

func (s Server) isCommand() bool {
	return len(s.Command) > 0
}

// A Client is who connects. The zero Client is a scanner: it only lists, and leaves.
type Client struct {
	// Warn, if set, is told of output that was skipped.
	Warn func(string)
	// ListLimit, if set and positive, lowers the limit on the bytes of the server's
	// lists. For a scanner it covers all that the server sends, and the connection
	// ends there. For any other client it covers the pages of one listing, and only
	// that listing fails. It is called often, from several goroutines.
	ListLimit func() int

	// The rest is for a client that stands in for another, and stays connected.

	// Info and Capabilities are what the server is told of the client.
	Info, Capabilities any
	// Version is the protocol to ask for first.
	Version string
	// Handshake, if set, is how long connecting may take.
	Handshake time.Duration
	// Receive gets the server's requests and notifications, in order.
	Receive func(*Session, *jsonrpc.Request)
}

func (c Client) isScanner() bool {
	return c.Receive == nil
}

// Use connects to the server, calls work, and ends the connection and the
// server's processes. Neither the error nor a warning quotes a secret.
// A timeout wraps [context.DeadlineExceeded].
func Use(ctx context.Context, server Server, client Client, work func(*Session) error) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	if client.isScanner() {
		client.Info = scannerInfo
		client.Capabilities = scannerCapabilities
	}
	d := &dialer{server: server, client: client, secrets: secretsOf(server), abort: abort}

	session, err := d.open(ctx)
	// A modern server may deny server/discover, and then refuse the older greeting that is tried next.
	if denial := d.secrets.denial.Load(); denial != nil && isRefusal(err) {
		err = denial
	}
	closeSession := sync.OnceValue(func() string {
		if session == nil {
			return ""
		}
		return session.close()
	})
	defer closeSession() // Not even a panic in work may leave a server running.
	if err == nil {
		err = work(session)
	}
	if err != nil && ctx.Err() != nil {
		err = whyStopped(ctx, session)
	}
	details := closeSession()

	d.warnOfStrayOutput()
	if err != nil {
		return fmt.Errorf("%s: %w%s", server.Name(), err, details)
	}
	return nil
}

// whyStopped returns the reason that a context ended. The errors that follow from that say less.
func whyStopped(ctx context.Context, session *Session) error {
	cause := context.Cause(ctx)
	timedOut := errors.Is(cause, context.DeadlineExceeded) || errors.Is(ctx.Err(), context.DeadlineExceeded)
	if !timedOut {
		return cause
	}
	if session == nil {
		return timeoutError{awaited: "the connection"}
	}
	return timeoutError{awaited: *session.lastMethod.Load()}
}
