package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/report"
)

func (in *invocation) showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "lay out what a server offers, for a person to read",
		UsageText: "ssx show SOURCE\nssx show NAME",
		Description: `For the NAME of a project's server it shows what is pinned, and runs nothing.

` + sourceHelp + `

Example:
  ssx show server.json
  ssx show -- npx -y some-mcp-server`,
		Flags:  append(sourceFlags(), resourcesFlag(), configFlag()),
		Action: in.show,
	}
}

func (in *invocation) show(c *cli.Context) error {
	if c.NArg() == 1 && in.namesServers(c) {
		return in.showPin(c)
	}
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

func (in *invocation) showPin(c *cli.Context) error {
	loaded, err := in.loadFleet(c, c.Args().Slice())
	if err != nil {
		return err
	}
	member := loaded.Servers[0].Member()
	pin, err := member.Admit()
	if err != nil {
		return fmt.Errorf("%s: %w", member.Pin.Name, err)
	}
	return in.print(report.Manifest(pin.Manifest, styleFor(in.stdout)))
}
