package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

func (in *invocation) checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "hold a surface to the MCP specification and a policy, and find hidden text",
		UsageText: "ssx check [--policy PATH] SOURCE",
		Description: sourceHelp + `

Example:
  ssx check --policy policy -- npx -y some-mcp-server`,
		Flags:  slices.Concat([]cli.Flag{policyFlag(), resourcesFlag()}, reportFlags(), sourceFlags()),
		Action: in.check,
	}
}

func (in *invocation) check(c *cli.Context) error {
	reviewer, err := in.reviewer(c)
	if err != nil {
		return err
	}
	source, err := in.source(c, c.Args().Slice())
	if err != nil {
		return err
	}
	result, err := reviewer.Check(source, c.Bool("resources"))
	if err != nil {
		return err
	}
	return in.printReport(c, result)
}
