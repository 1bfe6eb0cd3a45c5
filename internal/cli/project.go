package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/watch"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
)

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Value: config.DefaultFile, Usage: "the project's `FILE`"}
}

func projectFlags() []cli.Flag {
	return []cli.Flag{
		configFlag(),
		listFlag("trust", "accept signatures by this `KEY`, or by those in this file\n(default: $SSX_TRUST, else trust in ssx.yaml, else your own list)"),
		policyFlag(),
		&cli.StringFlag{Name: "timeout", Usage: "give each scan this `DURATION`, whatever ssx.yaml says (default: 60s)"},
		&cli.IntFlag{Name: "jobs", Value: 64, Usage: "scan up to `N` servers at once (default: 64, and fewer commands)"},
	}
}

// targets reads the project, and prepares the named servers or all of them.
func (in *invocation) targets(c *cli.Context, names []string) (*config.Project, []watch.Target, error) {
	timeout, err := duration(c, "timeout")
	if err != nil {
		return nil, nil, err
	}
	if c.IsSet("jobs") && c.Int("jobs") < 1 {
		return nil, nil, usage(c, "--jobs must be at least 1")
	}
	if !c.IsSet("timeout") { // guard has a default for it, which is not meant to beat ssx.yaml
		timeout = 0
	}
	p, err := config.Load(c.String("config"))
	if err != nil {
		return nil, nil, err
	}
	servers, err := p.Select(names)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", c.String("config"), err)
	}
	trust, _, err := in.trust(c, p.Trust...)
	if err != nil {
		return nil, nil, err
	}
	var targets []watch.Target
	inherit, policies := p.Inherits(), map[string]policy.Policy{}
	for _, s := range servers {
		t := watch.Target{Server: s, Reviewer: review.Reviewer{Trust: trust}, Limit: cmp.Or(timeout, s.Timeout, time.Minute), Inherit: inherit, Warn: in.warn}
		// Once it has been pinned, an entry that has become unusable is a finding.
		if s.Problem != "" && len(names) == 0 && !exists(s.ManifestFile()) {
			in.warn(fmt.Sprintf("%s at %s is left out: %s", s.Name, s.Place, s.Problem))
			continue
		}
		if t.Reviewer.Gate, err = review.NewGate(flagOr(c, "fail-on", s.FailOn), slices.Concat(s.Ignore, c.StringSlice("ignore"))); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", s.Place, err)
		}
		paths := flagOr(c, "policy", s.Policy)
		if key := fmt.Sprintf("%q", paths); policies[key] != nil || len(paths) == 0 {
			t.Reviewer.Policy = policies[key]
		} else if t.Reviewer.Policy, err = policy.Load(paths, document.Content, in.warn); err != nil {
			return nil, nil, fmt.Errorf("the policy of %s: %w", s.Name, err)
		} else {
			policies[key] = t.Reviewer.Policy
		}
		targets = append(targets, t)
	}
	if len(targets) == 0 {
		return nil, nil, fmt.Errorf("%s: none of its servers can be used", c.String("config"))
	}
	return p, targets, nil
}

func flagOr(c *cli.Context, flag string, configured []string) []string {
	if c.IsSet(flag) {
		return c.StringSlice(flag)
	}
	return configured
}

// counter shows how many of a long run's servers are done.
func (in *invocation) counter(total int) (step, end func()) {
	var mu sync.Mutex
	done, erase := 0, in.progress(fmt.Sprintf("Scanning: 0 of %d", total))
	step = func() {
		mu.Lock()
		defer mu.Unlock()
		erase()
		done++
		erase = in.progress(fmt.Sprintf("Scanning: %d of %d", done, total))
	}
	return step, func() { erase() }
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
