// Package scan captures a surface from a live MCP server or from a file.
package scan

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Server is either a command or a URL.
type Server struct {
	// Command is run without a shell. It inherits the environment less SSX_* and
	// SSH_AUTH_SOCK, plus each K=V in Env.
	Command []string
	Env     []string
	Dir     string                 // where it runs; "" for the current folder
	Inherit func(name string) bool // if set, it picks the variables that are inherited

	// URL is reached by streamable HTTP, or else by legacy SSE. Header goes to
	// its origin only.
	URL    string
	Header http.Header
	// Token, if set, gives the bearer token for each request, or "" for none.
	// After a 401, or a 403 for insufficient_scope, it is called again with
	// that response, for a better one.
	Token func(ctx context.Context, refusal *http.Response) (string, error)
	// TLS is for a URL that has a private CA, or asks for a client certificate.
	TLS TLS
}

// TLS names PEM files, which are read for each connection. Any of them may be "".
type TLS = struct {
	CA   string // certificates that are trusted besides the system's
	Cert string // the client's certificate
	Key  string // its key, unless that is in the same file
}

// Options are the choices of a scan.
type Options struct {
	// Resources adds the list of resources, which on many servers changes by itself.
	Resources bool
	// Retry scans a URL again after a connection error, an unreadable reply, a lost
	// session, a 429 or a 5xx. It does so a few times, and as Retry-After and the context allow.
	Retry bool
	// MaxSize, if positive, lowers the limit of 128 MiB on the bytes that a live
	// server sends in one scan. Reading stops there, and the scan is not retried.
	MaxSize int
	// Warn, if set, is told of what was skipped. The text may quote the server.
	Warn func(message string)
}

// The pause before a retry doubles from the first to the last.
const (
	firstPause = 250 * time.Millisecond
	lastPause  = 4 * time.Second
)

// Live returns all that the server offers, as it was sent, or an error: never
// a part. It calls no tool. The context bounds the whole scan, and the server's
// processes have ended when it returns. A timeout wraps [context.DeadlineExceeded].
func Live(ctx context.Context, server Server, opts Options) (*manifest.Surface, error) {
	hasCommand := len(server.Command) > 0
	hasURL := server.URL != ""
	if hasCommand == hasURL {
		return nil, errors.New("a server needs either a command or a URL")
	}
	surface, err := scanOnce(ctx, server, opts)
	if !opts.Retry || !hasURL {
		return surface, err
	}
	for pause := firstPause; pause <= lastPause; pause *= 2 {
		retryAfter, transient := mcpclient.Transient(err)
		if !transient && !errors.Is(err, mcpclient.ErrSessionLost) {
			break
		}
		slept := sleep(ctx, max(retryAfter, pause))
		if !slept {
			break
		}
		surface, err = scanOnce(ctx, server, opts)
	}
	return surface, err
}

// sleep reports whether the whole pause went by. It does not begin one that the deadline would cut short.
func sleep(ctx context.Context, pause time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < pause {
		return false
	}
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}

// scanOnce makes one connection, and closes it again.
func scanOnce(ctx context.Context, server Server, opts Options) (*manifest.Surface, error) {
	client := mcpclient.Client{
		Warn:      opts.Warn,
		ListLimit: func() int { return opts.MaxSize },
	}
	var surface *manifest.Surface
	err := mcpclient.Use(ctx, mcpclient.Server(server), client, func(session *mcpclient.Session) error {
		var err error
		surface, err = capture(ctx, session, opts)
		return err
	})
	if err != nil {
		return nil, err
	}
	if server.URL != "" {
		surface.Server.URL = mcpclient.Origin(server.URL)
	}
	return surface, nil
}

// capture asks a session for each list, and makes a surface of them.
func capture(ctx context.Context, session *mcpclient.Session, opts Options) (*manifest.Surface, error) {
	members := map[string]any{"instructions": session.Instructions}
	for _, list := range mcpclient.Lists {
		if list.Member == "resources" && !opts.Resources {
			continue
		}
		items, _, err := list.Fetch(ctx, session)
		if err != nil {
			return nil, err
		}
		members[list.Member] = items
	}
	if secret := session.Leak([]any{members, session.Info}); secret != "" {
		return nil, fmt.Errorf("what it offers repeats the value of %s, which must not reach a manifest or a report", secret)
	}
	surface, err := manifest.NewSurface(members)
	if err != nil {
		return nil, fmt.Errorf("in what it sent, %w", err)
	}
	surface.Protocol = session.Protocol
	surface.Server = serverOf(session.Info)
	return surface, nil
}
