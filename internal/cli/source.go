package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/mcpclient/oauth"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
)

const sourceHelp = `A SOURCE is one of:
  -- COMMAND ARG...   a stdio server, run without a shell
  URL                 streamable HTTP, or else legacy SSE
  FILE, or -          a manifest, a list of tools, a tools/list reply, or tool specs`

func sourceFlags() []cli.Flag {
	return append([]cli.Flag{
		listFlag("env", "set `K=V` for the server's command"),
		listFlag("header", "send `'K: V'` to the server's URL"),
		&cli.StringFlag{Name: "timeout", Value: "60s", Usage: "give the whole scan this `DURATION`"},
	}, oauthFlags()...)
}

func resourcesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "resources", Usage: "list resources too; on many servers they change by themselves"}
}

var urlScheme = lazy.Regexp(`^(?i)https?://`)

// source reads a SOURCE from the arguments that are left.
func (in *invocation) source(c *cli.Context, args []string) (review.Input, error) {
	timeout, err := duration(c, "timeout")
	if err != nil {
		return review.Input{}, err
	}
	server, err := in.server(c, args)
	if err != nil {
		return review.Input{}, err
	} else if server == nil {
		return in.file(args[0])
	}
	return in.live(*server, timeout), nil
}

// server returns nil for a SOURCE that is a file.
func (in *invocation) server(c *cli.Context, args []string) (_ *scan.Server, err error) {
	isURL := len(args) == 1 && urlScheme().MatchString(args[0])
	switch {
	case len(args)+len(in.command) == 0:
		return nil, usage(c, "the SOURCE is missing: a file, a URL, or -- and a command")
	case len(args) > 1, len(args) == 1 && in.command != nil:
		return nil, usage(c, "there is more than one SOURCE; a server's command goes after --")
	case c.IsSet("header") && !isURL:
		return nil, usage(c, "--header is for a URL")
	case (c.IsSet("oauth-issuer") || c.IsSet("oauth-client-id")) && !isURL:
		return nil, usage(c, "OAuth is for a URL")
	case c.IsSet("env") && in.command == nil:
		return nil, usage(c, "--env is for a command")
	case in.command == nil && !isURL:
		return nil, nil
	}
	server := scan.Server{Command: in.command, Env: c.StringSlice("env"), Header: http.Header{}}
	if isURL {
		server.URL = strings.TrimSpace(args[0])
		if server.Token, err = oauth.Tokens(server.URL, clientFor(c)); err != nil {
			return nil, usage(c, "%v", err)
		}
	}
	for _, variable := range server.Env {
		if strings.IndexByte(variable, '=') < 1 {
			return nil, usage(c, "--env takes K=V")
		}
	}
	for _, header := range c.StringSlice("header") {
		m := headerSyntax().FindStringSubmatch(strings.TrimSpace(header))
		if m == nil {
			return nil, usage(c, "--header takes 'K: V', on one line and with a value")
		}
		server.Header.Add(m[1], m[2])
	}
	return &server, nil
}

var headerSyntax = lazy.Regexp("^([\\w!#$%&'*+.^`|~-]+):[ \t]*([^\x00-\x08\n-\x1f\x7f]+)$")

func (in *invocation) file(path string) (review.Input, error) {
	data, err := in.read(path)
	if _, notProgram := exec.LookPath(path); errors.Is(err, fs.ErrNotExist) && notProgram == nil {
		err = fmt.Errorf("%w; to run it as a server, put -- before it", err)
	}
	return review.Input{Name: path, Data: data, IsManifest: manifest.Is(data), Capture: func(withResources bool) (*manifest.Surface, error) {
		surface, err := scan.File(data, scan.Options{Resources: withResources})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", shown(path), err)
		}
		return surface, nil
	}}, err
}

// A server has a process group of its own, so only ssx can pass a signal on.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}

func (in *invocation) live(server scan.Server, timeout time.Duration) review.Input {
	name := mcpclient.Server(server).Name()
	return review.Input{Name: name, Capture: func(withResources bool) (*manifest.Surface, error) {
		ctx, stop := interruptible()
		defer stop()
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		done := sync.OnceFunc(in.progress("Scanning " + name + "…"))
		defer done()
		return scan.Live(ctx, server, scan.Options{Resources: withResources, Warn: func(message string) {
			done()
			in.warn(message)
		}})
	}}
}

// surface opens the SOURCE of a command that has no other argument.
func (in *invocation) surface(c *cli.Context) (s *manifest.Surface, m *manifest.Manifest, source review.Input, err error) {
	if source, err = in.source(c, c.Args().Slice()); err == nil {
		s, m, err = in.open(c, source)
	}
	return s, m, source, err
}

// open returns a SOURCE's surface, and its manifest if it is one. With --trust it must be.
func (in *invocation) open(c *cli.Context, source review.Input) (*manifest.Surface, *manifest.Manifest, error) {
	var reviewer review.Reviewer
	if source.IsManifest || c.IsSet("trust") {
		var err error
		if reviewer.Trust, _, err = in.trust(c); err != nil {
			return nil, nil, err
		}
	}
	if !c.IsSet("trust") {
		return reviewer.Open(source, c.Bool("resources"))
	}
	m, err := reviewer.Trusted(source)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", shown(source.Name), err)
	}
	return m.Surface(), m, nil
}
