package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

func (in *invocation) checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "hold a surface to the MCP specification and a policy, and find hidden or suspect text",
		UsageText: "ssx check [--policy PATH] SOURCE\nssx check [NAME...]",
		Description: `Without a SOURCE it checks a project's pinned manifests together, and runs nothing.

` + sourceHelp + `

Example:
  ssx check --policy policy -- npx -y some-mcp-server
  ssx check`,
		Flags: slices.Concat(
			[]cli.Flag{policyFlag(), resourcesFlag(), configFlag(), projectTrustFlag()}, reportFlags(), sourceFlags()),
		Action: in.check,
	}
}

func (in *invocation) check(c *cli.Context) error {
	if in.namesServers(c) {
		return in.checkProject(c)
	}
	reviewer, err := in.reviewer(c)
	if err != nil {
		return err
	}
	source, err := in.source(c, c.Args().Slice())
	if err != nil {
		return err
	}
	if c.IsSet("trust") && !source.Fetched {
		return usage(c, "--trust is for a project's pins or a fetched manifest; ssx verify checks who signed a file")
	}
	result, err := reviewer.Check(source, c.Bool("resources"))
	if err != nil {
		return err
	}
	return in.printReport(c, result)
}

func (in *invocation) checkProject(c *cli.Context) error {
	if err := checkReportFlags(c); err != nil {
		return err
	}
	loaded, err := in.loadFleet(c, c.Args().Slice())
	if err != nil {
		return err
	}
	return in.printReport(c, loaded.Check())
}
