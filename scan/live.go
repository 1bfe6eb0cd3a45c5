// Package scan captures a surface from a live MCP server or from a file.
package scan

import (
	"context"
	"encoding/json"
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
	// After a 401 it is called once more, with that response, for a better one.
	Token func(ctx context.Context, refusal *http.Response) (string, error)
}

// Options are the choices of a scan.
type Options struct {
	// Resources adds the list of resources, which on many servers changes by itself.
	Resources bool
	// Retry scans a URL again after a connection error, a 429 or a 5xx, a few
	// times, and as Retry-After and the context allow.
	Retry bool
	// MaxSize, if positive, lowers the limit on the bytes of a live server's replies.
	MaxSize int
	// Warn, if set, is told of what was skipped. The text may quote the server.
	Warn func(message string)
}

// Live returns all that the server offers, as it was sent, or an error: never
// a part. It calls no tool. The context bounds the whole scan, and the server's
// processes have ended when it returns.
func Live(ctx context.Context, server Server, opts Options) (*manifest.Surface, error) {
	if (len(server.Command) > 0) == (server.URL != "") {
		return nil, errors.New("a server needs either a command or a URL")
	}
	for pause := firstPause; ; pause *= 2 {
		surface, err := attempt(ctx, server, opts)
		asked, transient := mcpclient.Transient(err)
		deadline, bounded := ctx.Deadline()
		wait := max(asked, pause)
		if !opts.Retry || server.URL == "" || !transient || pause > lastPause || bounded && time.Until(deadline) < wait {
			return surface, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, err
		}
	}
}

const firstPause, lastPause = 250 * time.Millisecond, 4 * time.Second

func attempt(ctx context.Context, server Server, opts Options) (surface *manifest.Surface, _ error) {
	err := mcpclient.Use(ctx, mcpclient.Server(server), mcpclient.Client{Warn: opts.Warn, ListLimit: func() int { return opts.MaxSize }}, func(session *mcpclient.Session) (err error) {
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

func capture(ctx context.Context, session *mcpclient.Session, opts Options) (*manifest.Surface, error) {
	members := map[string]any{"instructions": session.Instructions}
	for _, l := range mcpclient.Lists {
		if l.Member == "resources" && !opts.Resources {
			continue
		}
		items, _, err := l.Fetch(ctx, session)
		if err != nil {
			return nil, err
		}
		members[l.Member] = items
	}
	if secret := session.Leak([]any{members, session.Info}); secret != "" {
		return nil, fmt.Errorf("what it offers repeats the value of %s, which must not reach a manifest or a report", secret)
	}
	surface, err := manifest.NewSurface(members)
	if err != nil {
		return nil, fmt.Errorf("in what it sent, %w", err)
	}
	surface.Protocol, surface.Server = session.Protocol, serverOf(session.Info)
	return surface, nil
}

func serverOf(info map[string]any) manifest.Server {
	text := func(v any) string {
		if number, ok := v.(json.Number); ok {
			return number.String()
		}
		s, _ := v.(string)
		return s
	}
	return manifest.Server{Name: text(info["name"]), Version: text(info["version"])}
}
