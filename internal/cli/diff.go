package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

func (in *invocation) diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "say what changed since a baseline, and what it means",
		UsageText: "ssx diff [--trust KEY] BASELINE SOURCE",
		Description: `The BASELINE is a file. With --trust, SSX_TRUST or an expectation it must pass verify,
or the server is not run. Without, an unsigned manifest serves as a lock file.

` + sourceHelp + `

Example:
  ssx diff --trust release.pub server.json -- npx -y some-mcp-server
  ssx diff --fail-on breaking,risky --format markdown old.json new.json`,
		Flags: slices.Concat(reviewerFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "versioned", Usage: "pass the changes that the new version number declares"},
		}, sourceFlags()),
		Action: in.diff,
	}
}

func (in *invocation) diff(c *cli.Context) error {
	if c.NArg() == 0 || urlScheme().MatchString(c.Args().First()) {
		return usage(c, "the BASELINE is missing: a file, such as a manifest from ssx scan")
	}
	reviewer, err := in.reviewer(c)
	if err != nil {
		return err
	}
	source, err := in.source(c, c.Args().Tail())
	if err != nil {
		return err
	}
	baseline, err := in.fileInput(c.Args().First())
	if err != nil {
		return err
	}
	result, err := reviewer.Diff(baseline, source)
	if err != nil {
		return err
	}
	return in.printReport(c, result)
}
