package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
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
  FILE, or -          a manifest, a list of tools, a tools/list reply, or tool specs
  PACKAGE             the manifest in a folder, a .tgz, .zip or .mcpb, or npm:NAME[@VERSION]`

// sourceFlags say how to reach a live SOURCE.
func sourceFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{
		listFlag("env", "set `K=V` for the server's command"),
		listFlag("header", "send `'K: V'` to the server's URL"),
		&cli.StringFlag{Name: "timeout", Value: "60s", Usage: "give the whole scan this `DURATION`"},
	}, oauthFlags(), tlsFlags())
}

func tlsFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "ca", Usage: "also trust the private CA in this PEM `FILE`"},
		&cli.StringFlag{Name: "cert", Usage: "show the client certificate in this PEM `FILE`"},
		&cli.StringFlag{Name: "cert-key", Usage: "take the key of --cert from this PEM `FILE`"},
	}
}

// tlsFiles reads the flags of tlsFlags.
func tlsFiles(c *cli.Context) scan.TLS {
	return scan.TLS{CA: c.String("ca"), Cert: c.String("cert"), Key: c.String("cert-key")}
}

func resourcesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "resources", Usage: "list resources too; on many servers they change by themselves"}
}

var urlScheme = lazy.Regexp(`^(?i)https?://`)

// source reads a SOURCE from the arguments that are left. It runs nothing yet.
func (in *invocation) source(c *cli.Context, args []string) (review.Input, error) {
	timeout, err := duration(c, "timeout")
	if err != nil {
		return review.Input{}, err
	}
	server, isLive, err := in.server(c, args)
	if err != nil {
		return review.Input{}, err
	}
	if isLive {
		return in.liveInput(server, timeout), nil
	}
	if isPublished(args[0]) {
		file, err := in.manifestFile(c, args[0], nil)
		return review.Input{File: file, IsManifest: true}, err
	}
	return in.fileInput(args[0])
}

// server reads a SOURCE that is a URL or a command. For a file, isLive is false.
func (in *invocation) server(c *cli.Context, args []string) (server scan.Server, isLive bool, err error) {
	isURL := len(args) == 1 && urlScheme().MatchString(args[0])
	isCommand := in.command != nil
	switch {
	case len(args) == 0 && len(in.command) == 0:
		err = usage(c, "the SOURCE is missing: a file, a URL, or -- and a command")
	case len(args) > 1, len(args) == 1 && isCommand:
		err = usage(c, "there is more than one SOURCE; a server's command goes after --")
	case c.IsSet("header") && !isURL:
		err = usage(c, "--header is for a URL")
	case anySet(c, "oauth-issuer", "oauth-client-id") && !isURL:
		err = usage(c, "OAuth is for a URL")
	case anySet(c, "ca", "cert", "cert-key") && !isURL:
		err = usage(c, "--ca, --cert and --cert-key are for a URL")
	case c.IsSet("env") && !isCommand:
		err = usage(c, "--env is for a command")
	case isURL:
		server, err = urlServer(c, strings.TrimSpace(args[0]))
	case isCommand:
		server, err = commandServer(c, in.command)
	}
	return server, isURL || isCommand, err
}

// headerSyntax matches "K: V", where V has no control character but tabs.
var headerSyntax = lazy.Regexp("^([\\w!#$%&'*+.^`|~-]+):[ \t]*([^\x00-\x08\n-\x1f\x7f]+)$")

func urlServer(c *cli.Context, url string) (scan.Server, error) {
	token, err := oauth.Tokens(url, oauthClient(c))
	if err != nil {
		return scan.Server{}, err
	}
	header := http.Header{}
	for _, line := range c.StringSlice("header") {
		match := headerSyntax().FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			return scan.Server{}, usage(c, "--header takes 'K: V', on one line and with a value")
		}
		header.Add(match[1], match[2])
	}
	return scan.Server{URL: url, Header: header, Token: token, TLS: tlsFiles(c)}, nil
}

func commandServer(c *cli.Context, command []string) (scan.Server, error) {
	for _, variable := range c.StringSlice("env") {
		name, _, hasValue := strings.Cut(variable, "=")
		if name == "" || !hasValue {
			return scan.Server{}, usage(c, "--env takes K=V")
		}
	}
	return scan.Server{Command: command, Env: c.StringSlice("env")}, nil
}

func (in *invocation) fileInput(path string) (review.Input, error) {
	data, err := in.read(path)
	if errors.Is(err, fs.ErrNotExist) && isProgram(path) {
		return review.Input{}, fmt.Errorf("%w; to run it as a server, put -- before it", err)
	}
	if err != nil {
		return review.Input{}, err
	}
	capture := func(withResources bool) (*manifest.Surface, error) {
		surface, err := scan.File(data, scan.Options{Resources: withResources})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", quotable(path), err)
		}
		return surface, nil
	}
	return review.Input{File: review.File{Name: path, Data: data}, IsManifest: manifest.Is(data), Capture: capture}, nil
}

func isProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

func (in *invocation) liveInput(server scan.Server, timeout time.Duration) review.Input {
	name := mcpclient.Server(server).Name()
	capture := func(withResources bool) (*manifest.Surface, error) {
		ctx, stop := interruptible()
		defer stop()
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		eraseProgress := sync.OnceFunc(in.progress("Scanning " + name + "…"))
		defer eraseProgress()
		warn := func(message string) {
			eraseProgress()
			in.warn(message)
		}
		surface, err := scan.Live(ctx, server, scan.Options{Resources: withResources, Warn: warn})
		// The error may become a finding, whose message should have the advice too.
		return surface, withAdvice(err)
	}
	return review.Input{File: review.File{Name: name}, Capture: capture}
}

// openSource reads the SOURCE of a command that has no other argument, and returns what it holds.
func (in *invocation) openSource(c *cli.Context) (review.Opened, error) {
	source, err := in.source(c, c.Args().Slice())
	if err != nil {
		return review.Opened{}, err
	}
	return in.openInput(c, source)
}

// openInput returns what an input holds. With --trust it must be a trusted manifest.
func (in *invocation) openInput(c *cli.Context, source review.Input) (review.Opened, error) {
	reviewer := review.Reviewer{Strict: c.IsSet("trust")}
	// Only a manifest has a signer, so no trust list is read for anything else.
	if source.IsManifest || reviewer.Strict {
		list, err := in.trustList(c)
		if err != nil {
			return review.Opened{}, err
		}
		reviewer.Trust = list.Entries
	}
	return reviewer.Open(source, c.Bool("resources"))
}
