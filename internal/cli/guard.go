package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/guard/proxy"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

func (in *invocation) guardCommand() *cli.Command {
	return &cli.Command{
		Name:      "guard",
		Usage:     "stand in front of a server, so that an agent sees and calls only what was signed",
		UsageText: "ssx guard MANIFEST SOURCE\nssx guard NAME",
		Description: `It is a stdio MCP server, for a client's config. The SOURCE is a URL, or -- and a command.
A NAME is a pinned server under servers in ssx.yaml.

Example:
  ssx guard --trust release.pub server.json -- npx -y some-mcp-server
  ssx guard --config /home/me/mcp/ssx.yaml --audit audit.jsonl files`,
		Flags: slices.Concat([]cli.Flag{
			trustFlag(), policyFlag(), configFlag(),
			&cli.StringFlag{Name: "audit", Usage: "append a line of JSON for each decision to `FILE`"},
			&cli.BoolFlag{Name: "observe", Usage: "only report what would be withheld or refused"},
		}, callerFlags(), sourceFlags()),
		Action: in.guard,
	}
}

// A rulebook reads the trust list and the policy as they are now.
type rulebook func(*invocation) (review.Reviewer, error)

func (in *invocation) guard(c *cli.Context) error {
	if c.NArg() == 0 || c.Args().First() == "-" {
		return usage(c, "guard takes a MANIFEST and a SOURCE, or a NAME")
	}
	in.stdinTaken = true // by the client
	prepare := in.guardSource
	if c.NArg() == 1 && in.command == nil {
		prepare = in.guardNamed
	}
	config, baseline, rules, err := prepare(c)
	if err != nil {
		return err
	}
	reviewer, caller, signed, err := in.admit(c, rules, baseline)
	if err != nil {
		return err
	}
	if signed.Surface().HashOnly {
		return fmt.Errorf("%s holds only hashes, and guard serves signed definitions; sign the server with ssx scan --sign", shown(baseline.Name))
	}
	config.Approval = new(enforce.Approval)
	config.Signed, config.Waives, config.Observe, config.DenyNested = signed.Surface(), reviewer.Gate.Waives, c.Bool("observe"), caller.Assignment != nil
	decide := func(r review.Reviewer, caller policy.Caller, m *manifest.Manifest) []policy.Decision {
		return r.Policy.OrStored(m, baseline.Name, baseline.Data).Decide(m.Surface(), caller)
	}
	config.Decisions = decide(reviewer, caller, signed)
	quiet := &invocation{stderr: io.Discard, stdinTaken: true} // warnings are shown only at the start
	config.Admit = func() (*enforce.Approval, error) {
		reviewer, caller, m, err := quiet.admit(c, rules, baseline)
		if err != nil {
			return nil, err
		}
		now := *config.Approval
		now.Decisions = decide(reviewer, caller, m)
		return &now, nil
	}
	config.Say = func(message string) { in.say("ssx: %s", safetext.Line(message)) }
	if path := c.String("audit"); path != "" {
		log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return fmt.Errorf("--audit: %w", err)
		}
		defer log.Close()
		config.Audit = log
	}
	ctx, stop := interruptible()
	defer stop()
	return proxy.Serve(ctx, config, in.stdin, in.stdout)
}

// admit reads the rules and the caller as they are now, and verifies the manifest.
func (in *invocation) admit(c *cli.Context, rules rulebook, baseline review.Input) (r review.Reviewer, caller policy.Caller, m *manifest.Manifest, err error) {
	if caller, err = in.caller(c); err != nil {
		return r, caller, nil, err
	}
	if r, err = rules(in); err != nil {
		return r, caller, nil, err
	}
	if m, err = r.Trusted(baseline); err != nil {
		err = fmt.Errorf("%s: %w", shown(baseline.Name), err)
	}
	return r, caller, m, err
}

func (in *invocation) guardSource(c *cli.Context) (config proxy.Config, baseline review.Input, rules rulebook, err error) {
	server, err := in.server(c, c.Args().Tail())
	if err != nil {
		return config, baseline, nil, err
	} else if server == nil {
		return config, baseline, nil, usage(c, "guard needs a live SOURCE: a URL, or -- and a command")
	}
	config.Server, config.Review = mcpclient.Server(*server), "ssx diff "+shown(c.Args().First())+" SOURCE"
	if config.Timeout, err = duration(c, "timeout"); err == nil {
		baseline, err = in.file(c.Args().First())
	}
	return config, baseline, func(in *invocation) (r review.Reviewer, err error) {
		if r.Trust, _, err = in.trust(c); err == nil {
			r.Policy, err = in.givenPolicy(c)
		}
		return r, err
	}, err
}

func (in *invocation) guardNamed(c *cli.Context) (config proxy.Config, baseline review.Input, rules rulebook, err error) {
	name := c.Args().First()
	if slices.ContainsFunc([]string{"env", "header", "oauth-issuer", "oauth-client-id"}, c.IsSet) {
		return config, baseline, nil, usage(c, "the launch of a NAME comes from ssx.yaml alone")
	}
	_, targets, err := in.targets(c, []string{name})
	if err != nil {
		return config, baseline, nil, err
	}
	t := targets[0]
	if !t.Own {
		return config, baseline, nil, fmt.Errorf("%s is imported from %s; move its launch to servers.%[1]s in %[3]s, since its client's entry is to run guard", name, t.Place, c.String("config"))
	}
	launch, err := t.Digest()
	server, unusable := t.Source()
	baseline, unreadable := t.Baseline()
	config = proxy.Config{Server: mcpclient.Server(server), Timeout: t.Limit, Review: "ssx pin " + name}
	return config, baseline, func(in *invocation) (review.Reviewer, error) {
		_, targets, err := in.targets(c, []string{name})
		if err != nil {
			return review.Reviewer{}, err
		}
		return targets[0].Reviewer.Pinning(name, launch), nil
	}, cmp.Or(err, unusable, unreadable)
}
