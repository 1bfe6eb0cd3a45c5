package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/report"
)

func (in *invocation) showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "lay out what a server offers, for a person to read",
		UsageText: "ssx show SOURCE",
		Description: sourceHelp + `

Example:
  ssx show server.json
  ssx show -- npx -y some-mcp-server`,
		Flags:  append(sourceFlags(), resourcesFlag()),
		Action: in.show,
	}
}

func (in *invocation) show(c *cli.Context) error {
	opened, err := in.openSource(c)
	if err != nil {
		return err
	}
	style := styleFor(in.stdout)
	if opened.Manifest != nil {
		return in.print(report.Manifest(opened.Manifest, style))
	}
	return in.print(report.Surface(opened.Surface, nil, style))
}
