package protect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/splice"
)

// A guardLine is how clients start guard. Its paths are full ones, since a client chooses its own folder and PATH.
type guardLine struct {
	program     string
	projectFile string
}

func (g guardLine) args(server string) []string {
	return []string{"guard", "--config", g.projectFile, server}
}

// jobFor returns the job that puts guard into an entry.
func (g guardLine) jobFor(server *fleet.Server, entry config.Entry) *job {
	rewrite := g.rewriteLocal
	if entry.Launch.URL != "" {
		rewrite = g.rewriteRemote
	}
	only := attempt{edit: func(e *splice.Editor) error { return rewrite(e, entry) }}
	if entry.Launch.URL == "" {
		only.note = folderNote(entry.Entry)
	}
	if entry.Launch.URL != "" && len(entry.Launch.Headers) == 0 {
		only.note = "If it needs a sign-in, guard cannot use the client's: run ssx login with its URL."
	}
	check := func(after clients.Entry) error {
		if after.Guard == nil || !after.Guard.HasLaunch || !isSameLaunch(entry.Launch, after.Upstream) {
			return errors.New("its client would read another launch from the rewritten entry")
		}
		_, err := server.RelationTo(after)
		return err
	}
	return &job{entry: entry, attempts: []attempt{only}, check: check}
}

// rewriteLocal moves the program behind guard's arguments. Its text is not touched, so its variables keep their meaning.
func (g guardLine) rewriteLocal(e *splice.Editor, entry config.Entry) error {
	s := shapeOf(entry.Entry)
	args := splice.QuoteAll(append(g.args(entry.Server), "--")...)
	if s.hasOneList() {
		e.Prepend(s.program(), slices.Insert(args, 0, splice.Quote(g.program))...)
		return nil
	}
	moved := splice.Moves{s.program(): pointer.Index(s.args(), len(args))}
	args = append(args, e.Raw(s.program()))
	hasList := s.members.Get(s.args()).Value != nil
	if s.has(s.args()) && !hasList {
		e.Remove(s.args(), nil)
	}
	if hasList {
		e.Prepend(s.args(), args...)
	} else {
		e.Insert(s.holder, s.programKey, splice.Member{Key: "args", Value: splice.List(args...)})
	}
	e.Set(s.program(), splice.Quote(g.program), moved)
	return nil
}

var (
	urlKeys = []string{"httpUrl", "serverUrl", "url"}
	// Only these are replaced, since the old word is remembered.
	remoteTransports = []string{"http", "https", "sse", "remote", "streamable-http", "streamable_http", "streamablehttp"}
)

// rewriteRemote turns the URL's member into the command, and moves the URL and the headers into variables.
func (g guardLine) rewriteRemote(e *splice.Editor, entry config.Entry) error {
	s := shapeOf(entry.Entry)
	isOpencode := entry.Client == "opencode" || s.members.Text("/type") == "remote"
	r := remoteRewrite{Editor: e, shape: s, env: "env"}
	local := "stdio"
	if isOpencode {
		r.env, local = "environment", "local"
	}
	for _, key := range urlKeys {
		if s.members.Text("/"+key) != "" {
			r.urlKey = cmp.Or(r.urlKey, key)
		}
	}
	r.dropBlanks()
	if err := r.moveToVariables(); err != nil {
		return err
	}

	program, args := splice.Quote(g.program), splice.QuoteAll(g.args(entry.Server)...)
	if isOpencode {
		program = splice.List(slices.Insert(args, 0, program)...)
	} else {
		e.Insert("", r.urlKey, splice.Member{Key: "args", Value: splice.List(args...)})
	}
	e.Set("/"+r.urlKey, program, splice.Moves{"/" + r.urlKey: r.variable(launch.URLCarrier)})
	e.Rename("/"+r.urlKey, "command")
	for _, at := range transportKeys {
		if slices.Contains(remoteTransports, strings.ToLower(s.members.Text(at))) {
			e.Set(at, splice.Quote(local), nil)
		}
	}
	return nil
}

// shown describes what an entry runs, without anything that could be a secret.
func shown(entry clients.Entry) string {
	server := entry.Upstream.Summary()
	if argv := entry.Upstream.Argv(); len(argv) > 1 {
		server = launch.Launch{Command: argv[:1]}.Summary() + " …"
	}
	if entry.Guard == nil {
		return server
	}
	argv := entry.Launch.Argv()
	guard := launch.Launch{Command: argv[:len(argv)-len(entry.Guard.Command)]}.Summary()
	if entry.Upstream.URL == "" {
		return guard + " " + server
	}
	var carriers []string
	for name := range entry.Launch.Env {
		if launch.IsCarrier(name) {
			carriers = append(carriers, name)
		}
	}
	slices.Sort(carriers)
	return fmt.Sprintf("%s, with %s", guard, strings.Join(carriers, ", "))
}
