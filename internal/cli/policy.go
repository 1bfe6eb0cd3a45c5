package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/policy"
)

func (in *invocation) policyCommand() *cli.Command {
	const example = "Example:\n  ssx policy init -o policy -- npx -y some-mcp-server"
	return &cli.Command{
		Name:        "policy",
		Usage:       "draft a policy",
		UsageText:   "ssx policy init",
		Description: example,
		Action:      noSuchCommand,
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
	opened, err := in.openSource(c)
	if err != nil {
		return err
	}
	// Init does what it can, so its counts are told even where it fails.
	done, err := policy.Init(dir, opened.Surface, c.Bool("update"), in.warn)
	in.say("%s: %d drafted, %d updated, %d kept.", dir, done.Created, done.Updated, done.Kept)
	if done.Created > 0 {
		in.say("Fill in each TODO, then run ssx check --policy %s on the same source.", dir)
	}
	return err
}
