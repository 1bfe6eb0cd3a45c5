// Package guard admits a server, and keeps that decision current while the server runs.
//
// It reads the manifest, the trust lists and the policy, and asks package review whether
// they hold. The answer is an approval. Package enforce applies that to each
// message, and package proxy speaks the protocol.
package guard

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/guard/proxy"
	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/scan"
)

// Options say what to guard, and how.
type Options struct {
	// Options.Names holds the one server of a project that is guarded. Without
	// a name, Manifest and Source say what is, and no project is read.
	fleet.Options
	Manifest string
	Source   scan.Server

	Caller    policy.CallerSettings
	Observe   bool
	AuditFile string
	// Say writes a line to the log. The message may hold a server's text.
	Say func(message string)
}

// A Guard stands in front of one server.
type Guard struct {
	options Options
	// running is the server as it was when guard started. That cannot change without a restart.
	running launched

	mu       sync.Mutex        // It guards the fields below.
	approval *enforce.Approval // It is nil after a decision that failed.
	until    time.Time
	files    *snapshot
	// notedLaunch is the changed launch that the log has been told of.
	notedLaunch string
}

// A launched is how a server is reached.
type launched struct {
	source  scan.Server
	timeout time.Duration
	// digests are those of its launch. Only a server of a project has any.
	digests []string
}

// New makes the first decision. It starts nothing, and fails unless the manifest is trusted.
func New(options Options) (*Guard, error) {
	g := &Guard{options: options}
	// A server of a project gets its source and its timeout from there, in the first decision.
	g.running = launched{source: options.Source, timeout: cmp.Or(options.Timeout, fleet.DefaultTimeout)}
	if _, err := g.decide(options.Warn); err != nil {
		return nil, err
	}
	return g, nil
}

// Serve starts the server, and serves one client until it leaves.
func (g *Guard) Serve(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	config := proxy.Config{
		Server:        mcpclient.Server(g.running.source),
		Timeout:       g.running.timeout,
		Approval:      g.approval,
		Admit:         g.current,
		Observe:       g.options.Observe,
		Say:           g.options.Say,
		ReviewCommand: g.reviewCommand(),
	}
	if path := g.options.AuditFile; path != "" {
		audit, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return fmt.Errorf("cannot keep the audit log: %w", err)
		}
		defer audit.Close()
		config.Audit = audit
	}
	return proxy.Serve(ctx, config, stdin, stdout)
}

// reviewCommand is how a person can see what guard withholds.
func (g *Guard) reviewCommand() string {
	if len(g.options.Names) > 0 {
		return "ssx pin " + g.options.Names[0]
	}
	return "ssx diff " + g.options.Manifest + " SOURCE"
}

// current returns the approval that holds now. It decides again only when a file
// has changed or something has run out, since a decision is far slower than a look.
func (g *Guard) current() (*enforce.Approval, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	hasRunOut := !g.until.IsZero() && !time.Now().Before(g.until)
	if g.approval != nil && !hasRunOut && !g.files.changed() {
		return g.approval, nil
	}
	// The warnings were shown at the start.
	return g.decide(func(string) {})
}

// decide reads every file, and remembers what it saw. Once guard serves, its caller holds mu.
func (g *Guard) decide(warn func(string)) (*enforce.Approval, error) {
	g.approval = nil
	g.files = newSnapshot()
	// The user's own revocations apply whichever list is used.
	if h, err := home.Find(); err == nil {
		g.files.track(h.TrustFile())
	}
	options := g.options.Options
	options.Warn = warn
	options.Read = func(path string) ([]byte, error) {
		g.files.track(path)
		return g.options.Read(path)
	}
	g.files.track(options.Policy...)

	caller, err := g.options.Caller.Load(options.Read, warn)
	if err != nil {
		return nil, err
	}
	reviewer, trusted, err := g.admit(options)
	if err != nil {
		return nil, err
	}
	signed := trusted.Surface()
	if signed.HashOnly {
		return nil, fmt.Errorf("%s holds only hashes, and guard serves signed definitions; "+
			"scan and sign the server with ssx", trusted.File.Name)
	}
	g.until = trusted.Until
	g.approval = &enforce.Approval{
		Signed:     signed,
		Decisions:  reviewer.Policy.Or(trusted.Policy()).Decide(signed, caller),
		Waives:     reviewer.Gate.Waives,
		DenyNested: caller.Assignment != nil,
		ListLimit:  fleet.ListLimit(trusted.File),
	}
	return g.approval, nil
}
