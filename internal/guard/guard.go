// Package guard admits a server, and keeps that decision current while the server runs.
//
// It reads the manifest, the trust lists and the policy, and asks package review whether
// they hold. The answer is an approval. Package enforce applies that to each
// message, and package proxy speaks the protocol.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/withheld"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/guard/proxy"
	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
	"github.com/ssx-mcp/ssx/verify"
)

// Options say what to guard, and how.
type Options struct {
	// Options.Names holds the one server of a project that is guarded. Without
	// a name, Manifest and Source say what is, and no project is read.
	// With a name, Source has at most the command that the client's entry holds.
	fleet.Options
	Manifest string
	Source   scan.Server

	Caller policy.CallerSettings
	// Settings add to those in the project's file. A tolerance or a contact takes the place of the one there.
	Settings enforce.Settings
	// HasTolerance is set if Settings has one, which may be empty.
	HasTolerance bool
	Observe      bool
	AuditFile    string
	// Say writes a line to the log. The message may hold a server's text.
	Say func(message string)
}

// A Guard stands in front of one server.
type Guard struct {
	options Options
	// running is the server as it was when guard started. That cannot change without a restart.
	running launched
	// unapproved is why the first decision failed, for a guard that stays up to explain that.
	unapproved error
	// warnOfKeeping keeps a full disk from filling the log.
	warnOfKeeping sync.Once

	mu       sync.Mutex        // It guards the fields below.
	approval *enforce.Approval // It is nil after a decision that failed.
	until    time.Time
	files    *snapshot
	settings enforce.Settings
	// notedLaunch is the changed launch that the log has been told of.
	notedLaunch string
}

// A launched is how a server is reached.
type launched struct {
	source  scan.Server
	timeout time.Duration
	// digests are those of its launch. Only a server of a project has any.
	digests []string
	// withheld gives the file in which the project keeps what guard withholds. It is nil without a project.
	withheld func(version string) withheld.Store
}

// New makes the first decision, and starts nothing. It fails unless the manifest
// is trusted, or there is a contact to whom guard can refer its client.
func New(options Options) (*Guard, error) {
	g := &Guard{options: options, settings: options.Settings}
	// A server of a project gets its source and its timeout from there, in the first decision.
	g.running = launched{source: options.Source, timeout: cmp.Or(options.Timeout, fleet.DefaultTimeout)}
	_, g.unapproved = g.decide(options.Warn)
	_, isUntrusted := errors.AsType[*verify.Error](g.unapproved)
	canExplain := isUntrusted && g.settings.Contact != "" && !options.Observe
	if g.unapproved != nil && !canExplain {
		return nil, g.unapproved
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
		Unapproved:    g.unapproved,
		Keep:          g.keep,
	}
	if g.unapproved != nil {
		// Nothing of a manifest that is not trusted may reach the client, not even its name.
		named := manifest.Server{Name: strings.Join(g.options.Names, "")}
		config.Approval = &enforce.Approval{Signed: &manifest.Surface{Server: named}, Settings: g.settings}
	}
	if path := g.options.AuditFile; path != "" {
		audit, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return fmt.Errorf("cannot keep the audit log: %w", err)
		}
		defer audit.Close()
		config.Audit = audit
		config.User, config.Host = whoAndWhere()
	}
	return proxy.Serve(ctx, config, stdin, stdout)
}

// whoAndWhere names the user and the machine. A container's user may have only a number.
func whoAndWhere() (name, host string) {
	name = strconv.Itoa(os.Getuid())
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	host, _ = os.Hostname() // An audit line without it is better than none.
	return name, host
}

// keep stores withheld tools for ssx pin. They stay withheld if that fails.
func (g *Guard) keep(version string, tools []manifest.Definition) {
	if g.running.withheld == nil {
		return
	}
	if err := g.running.withheld(version).Add(tools); err != nil {
		g.warnOfKeeping.Do(func() { g.options.Say("what guard withholds cannot be kept for a review: " + err.Error()) })
	}
}

// reviewCommand is how a person can see what guard withholds.
func (g *Guard) reviewCommand() string {
	if _, isFault := errors.AsType[config.Fault](g.unapproved); isFault {
		return "ssx status" // A pin of this name would not help, and that says what does.
	}
	if len(g.options.Names) > 0 {
		return "ssx pin " + safetext.ShellWord(g.options.Names[0])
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
	approval, err := enforce.Approve(reviewer, trusted, caller, g.settings)
	if err != nil {
		return nil, err
	}
	approval.ListLimit = fleet.ListLimit(trusted.File)
	for _, pattern := range approval.IdlePatterns() {
		warn(fmt.Sprintf("the pattern %q, to allow or deny, matches no signed tool", pattern))
	}
	g.until = trusted.Until
	g.approval = approval
	return approval, nil
}
