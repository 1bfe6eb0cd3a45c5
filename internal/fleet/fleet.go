// Package fleet assembles a project's servers, each with the trust list, policy
// and waivers that apply to it. Packages pin and watch, and guard, start from here.
package fleet

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/history"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/trust"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/verify"
)

// DefaultTimeout bounds a scan where nothing else does.
const DefaultTimeout = time.Minute

// Options are what the user asks of one run. They win over the project's file.
type Options struct {
	ConfigFile string
	// Names select servers. With none, all that are not disabled are taken.
	Names []string
	// KeepUnusable also takes the entries that cannot be run, and that nobody has pinned.
	KeepUnusable bool

	Trust   []string
	Policy  []string
	FailOn  []string
	Ignore  []string // These add to a server's own waivers.
	Timeout time.Duration
	// Threshold is how many trusted keys must have signed a pin. It is zero if the project is to say.
	Threshold int
	// StateDir is where watch keeps its state. By default it is .ssx beside the project's file.
	StateDir string
	// Jobs is how many servers may be scanned at once.
	Jobs int

	// Read returns the content of a trust list or a policy file. Its errors name the file.
	Read func(path string) ([]byte, error)
	Warn func(message string)
	// Progress is told how many servers are done, from none to all of them.
	Progress func(done, total int)
}

// A Fleet is the servers of a project that one run is about.
type Fleet struct {
	Project *config.Project
	Servers []*Server

	options Options
	trust   keys.TrustList
	seen    history.Seen
}

// Load reads the project's file, and all that it refers to. It runs nothing.
func Load(options Options) (*Fleet, error) {
	project, err := config.Load(options.ConfigFile)
	if err != nil {
		return nil, err
	}
	return Assemble(project, options)
}

// Assemble is [Load] for a project that has been read already.
func Assemble(project *config.Project, options Options) (*Fleet, error) {
	entries, err := project.Select(options.Names)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", project.File, err)
	}
	f := &Fleet{Project: project, options: options}
	f.trust, err = f.ReadTrust()
	if err != nil {
		return nil, err
	}
	f.seen = f.readSeen()
	for _, file := range project.UnreadableImports() {
		if !slices.Contains(entries, file) {
			options.Warn(file.Problem)
		}
	}
	inherits := project.Inherits()
	policies := policyCache{}
	for _, entry := range entries {
		if f.leavesOut(entry) {
			options.Warn(fmt.Sprintf("%s at %s is left out: %s", entry.Name, entry.Place, entry.Problem))
			continue
		}
		reviewer, err := f.reviewerFor(entry, policies)
		if err != nil {
			return nil, err
		}
		f.Servers = append(f.Servers, &Server{
			Server:      entry,
			Reviewer:    reviewer,
			ScanTimeout: cmp.Or(options.Timeout, entry.Timeout, DefaultTimeout),
			project:     project,
			stateDir:    f.StateDir(),
			seen:        f.seen,
			inherits:    inherits,
			warn:        options.Warn,
		})
	}
	if len(f.Servers) == 0 {
		return nil, fmt.Errorf("%s: none of its servers can be used", project.File)
	}
	return f, nil
}

// ReadTrust returns the trust list that applies to the project, as it is now.
func (f *Fleet) ReadTrust() (keys.TrustList, error) {
	loader := trust.Loader{Read: f.options.Read, Warn: f.options.Warn}
	list, err := loader.Resolve(f.options.Trust, f.Project.Trust)
	return list.Entries, err
}

// RefreshTrust reads the trust lists again, those of publishers too. A list that cannot be read trusts nobody.
func (f *Fleet) RefreshTrust() error {
	var firstErr error
	f.trust, firstErr = f.ReadTrust()
	for _, server := range f.Servers {
		server.Reviewer.Trust = f.trust
		publisher, err := f.publisherOf(server.Server)
		if err != nil {
			// The list may hold a revocation that reaches the pin, so the pin cannot be trusted either.
			publisher = &review.Publisher{}
			server.Reviewer.Trust = nil
		}
		server.Reviewer.Publisher = publisher
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}

// leavesOut is true of an unusable entry that nobody has asked for or pinned.
// Once it has a manifest, it stays in, so that it becomes a finding. So does a whole file.
func (f *Fleet) leavesOut(entry *config.Server) bool {
	if entry.Problem == "" || entry.Unreadable || f.options.KeepUnusable || len(f.options.Names) > 0 {
		return false
	}
	_, err := os.Lstat(entry.ManifestFile())
	return err != nil
}

func (f *Fleet) reviewerFor(entry *config.Server, policies policyCache) (review.Reviewer, error) {
	failOn := givenOr(f.options.FailOn, entry.FailOn)
	waivers := review.Matches(f.options.Ignore)
	for _, waiver := range entry.Ignore {
		waivers = append(waivers, review.Waiver(waiver))
	}
	gate, err := review.NewGate(failOn, waivers)
	if err != nil {
		return review.Reviewer{}, fmt.Errorf("%s: %w", entry.Place, err)
	}
	configured, err := policies.load(givenOr(f.options.Policy, entry.Policy), f.options)
	if err != nil {
		return review.Reviewer{}, fmt.Errorf("the policy of %s: %w", entry.Name, err)
	}
	reviewer := f.pinReviewer(entry)
	reviewer.Gate = gate
	reviewer.Policy = configured
	if settings := entry.GuardSettings(); settings != nil {
		tolerance, err := review.NewTolerance(settings.Tolerate)
		if err != nil {
			return review.Reviewer{}, fmt.Errorf("%s: %w", settings.Place, err)
		}
		reviewer.Tolerance = &tolerance
	}
	reviewer.Publisher, err = f.publisherOf(entry)
	return reviewer, err
}

// pinReviewer returns a reviewer that knows only whose signatures an entry's pin needs.
func (f *Fleet) pinReviewer(entry *config.Server) review.Reviewer {
	threshold := cmp.Or(f.options.Threshold, entry.Threshold, f.Project.Threshold)
	return review.Reviewer{Trust: f.trust, Expect: verify.Expect{Threshold: threshold}}
}

func givenOr(given, configured []string) []string {
	if len(given) > 0 {
		return given
	}
	return configured
}

// A policyCache reads a policy once, however many servers share it.
type policyCache map[string]policy.Policy

func (c policyCache) load(paths []string, options Options) (policy.Policy, error) {
	key := fmt.Sprintf("%q", paths)
	if loaded, ok := c[key]; ok {
		return loaded, nil
	}
	loaded, err := policy.Load(paths, options.Read, options.Warn)
	if err != nil {
		return nil, err
	}
	c[key] = loaded
	return loaded, nil
}
