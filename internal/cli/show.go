package cli

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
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
		Flags:  append(sourceFlags(), resourcesFlag(), configFlag(), projectTrustFlag()),
		Action: in.show,
	}
}

func (in *invocation) show(c *cli.Context) error {
	if c.NArg() == 1 && in.namesServers(c) {
		return in.showPin(c)
	}
	source, err := in.source(c, c.Args().Slice())
	if err != nil {
		return err
	}
	opened, err := in.openInput(c, source)
	if err != nil {
		return in.showRefused(source.File, err)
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
		return in.showRefused(member.Pin, fmt.Errorf("%s: %w", member.Pin.Name, err))
	}
	return in.print(report.Manifest(pin.Manifest, styleFor(in.stdout)))
}

// showRefused still shows a manifest whose key is revoked, since people must learn what that key signed.
// It returns the refusal in any case.
func (in *invocation) showRefused(file review.File, refusal error) error {
	revoked := review.ReadRevoked(file, refusal)
	if revoked == nil {
		return refusal
	}
	const notice = "REVOKED: this manifest rests on a key that is revoked. Rely on nothing below.\n\n"
	return cmp.Or(in.print(notice+report.Manifest(revoked, styleFor(in.stdout))), refusal)
}
