package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
)

func policyFlag() cli.Flag {
	return listFlag("policy", "hold the tools to the definitions in this file or folder, `PATH`")
}

func (in *invocation) givenPolicy(c *cli.Context) (policy.Policy, error) {
	return policy.Load(c.StringSlice("policy"), document.Content, in.warn)
}

// uphold stops a command that would record or sign a surface that violates a policy.
func (in *invocation) uphold(p policy.Policy, name string, s *manifest.Surface) error {
	r := review.Conformity(p, name, s)
	if len(r.Findings) > 0 {
		_, _ = fmt.Fprintln(in.stderr, report.Text.Render(r, styleFor(in.stderr)))
	}
	if len(r.Failing()) > 0 {
		in.say("ssx: nothing was written, because the surface violates the policy")
		return status(exitFindings)
	}
	return nil
}

func (in *invocation) policyCommand() *cli.Command {
	const example = "Example:\n  ssx policy init -o policy -- npx -y some-mcp-server"
	return &cli.Command{
		Name: "policy", Usage: "draft a policy", UsageText: "ssx policy init", Description: example,
		Action: noSuchCommand,
		Subcommands: []*cli.Command{{
			Name:        "init",
			Usage:       "draft a ScopeRail definition for each tool that has none",
			UsageText:   "ssx policy init [--update] -o DIR SOURCE",
			Description: sourceHelp + "\n\n" + example,
			Flags: append([]cli.Flag{
				&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to the folder `DIR`"},
				&cli.BoolFlag{Name: "update", Usage: "also refresh the schemas in existing definitions, and keep the rest of them"},
			}, sourceFlags()...),
			Action: in.policyInit,
		}},
	}
}

func (in *invocation) policyInit(c *cli.Context) error {
	dir := c.String("output")
	if dir == "" {
		return usage(c, "the folder is missing: give -o DIR")
	}
	surface, _, _, err := in.surface(c)
	if err != nil {
		return err
	}
	done, err := policy.Init(dir, surface, c.Bool("update"), in.warn)
	in.say("%s: %d drafted, %d updated, %d kept.", dir, done.Created, done.Updated, done.Kept)
	if done.Created > 0 {
		in.say("Fill in each TODO, then run ssx check --policy %s on the same source.", dir)
	}
	return err
}
