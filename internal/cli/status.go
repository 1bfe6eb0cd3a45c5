package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	fleetstatus "github.com/ssx-mcp/ssx/internal/fleet/status"
)

var statusFormats = []string{"text", "json"}

func (in *invocation) statusCommand() *cli.Command {
	return &cli.Command{
		Name:      "status",
		Usage:     "list a project's servers, worst first, with their approvals and clients",
		UsageText: "ssx status [NAME...]",
		Description: `It runs nothing, and exits with 0 whatever the states are.

Example:
  ssx status
  ssx status --format json --state shard-0 --state shard-1`,
		Flags: []cli.Flag{
			formatFlag(statusFormats), configFlag(), projectTrustFlag(), thresholdFlag(),
			listFlag("state", "read what watch found from `DIR` (default: .ssx beside the project's file)"),
		},
		Action: in.status,
	}
}

func (in *invocation) status(c *cli.Context) error {
	format, err := chosenFormat(c, statusFormats)
	if err != nil {
		return err
	}
	options, err := in.fleetOptions(c, in.operands(c))
	if err != nil {
		return err
	}
	options.StateDir = "" // Here the flag is a list.
	project, err := config.Load(options.ConfigFile)
	if err != nil {
		return err
	}
	view, err := fleetstatus.Read(project, fleetstatus.Options{Options: options, StateDirs: c.StringSlice("state")})
	if err != nil {
		return err
	}

	current := view.Status(nil)
	for _, warning := range current.Warnings {
		in.warn(warning)
	}
	if format == "json" {
		return in.print(current.JSON())
	}
	return in.print(current.Text(styleFor(in.stdout)))
}
