package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/policy"
)

func (in *invocation) policyCommand() *cli.Command {
	const example = "Example:\n  ssx policy init -o policy --owner platform --enforcer gateway --context chat -- npx -y some-mcp-server"
	return &cli.Command{
		Name:        "policy",
		Usage:       "draft a policy",
		UsageText:   "ssx policy init",
		Description: example,
		Action:      noSuchCommand,
		Subcommands: []*cli.Command{{
			Name:        "init",
			Usage:       "draft a ScopeRail definition for each tool that has none",
			UsageText:   "ssx policy init [--update] [--owner NAME] [--enforcer NAME] [--context NAME] -o DIR SOURCE",
			Description: sourceHelp + "\n\n" + example,
			Flags: append([]cli.Flag{
				&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to the folder `DIR`"},
				&cli.StringFlag{Name: "owner", Usage: "the `NAME` of the component that decides who is eligible"},
				&cli.StringFlag{Name: "enforcer", Usage: "the `NAME` of the component that enforces authorization"},
				listFlag("context", "permit every tool in the context `NAME`"),
				listFlag("use-when", "the `TEXT` that tells an agent when to use any of the tools"),
				listFlag("do-not-use-when", "the `TEXT` that tells it when not to"),
				&cli.BoolFlag{Name: "update", Usage: "in existing definitions, also follow renames, refresh schemas and fill TODOs"},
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
	answers := policy.Answers{
		Owner:        c.String("owner"),
		Enforcer:     c.String("enforcer"),
		Contexts:     c.StringSlice("context"),
		UseWhen:      c.StringSlice("use-when"),
		DoNotUseWhen: c.StringSlice("do-not-use-when"),
	}
	options := policy.InitOptions{Answers: answers, Update: c.Bool("update"), Warn: in.warn}
	// Init does what it can, so its counts are told even where it fails.
	done, err := policy.Init(dir, opened.Surface, options)
	for _, carried := range done.Carried {
		in.say("%s: carried over from %s, whose tool is now %s.", carried.File, carried.FormerID, carried.ID)
	}
	in.say("%s: %d drafted, %d updated, %d kept.", dir, done.Created, done.Updated, done.Kept)
	switch {
	case done.Unfinished > 0:
		in.say("Fill in each TODO (in %d of them), then run ssx check --policy %s on the same source.", done.Unfinished, dir)
	case done.Created > 0:
		in.say("Read the drafts, then run ssx check --policy %s on the same source.", dir)
	}
	return err
}
