package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/publish"
	"github.com/ssx-mcp/ssx/internal/review"
)

func (in *invocation) signCommand() *cli.Command {
	return &cli.Command{
		Name:      "sign",
		Usage:     "sign a manifest, as a step of its own",
		UsageText: "ssx sign [-o FILE] MANIFEST",
		Description: `A scanned server runs with your rights. Scan where there is no key, and sign here.
An earlier signature must hold, and is replaced.

Example:
  ssx sign --key release -o server.json unsigned.json`,
		Flags:  []cli.Flag{outputFlag(), keyFlag()},
		Action: in.sign,
	}
}

func (in *invocation) sign(c *cli.Context) error {
	args := in.operands(c)
	if len(args) != 1 {
		return usage(c, "sign takes one MANIFEST")
	}
	path := args[0]
	data, err := in.read(path)
	if err != nil {
		return err
	}
	opened, err := in.openInput(c, review.Input{File: review.File{Name: path, Data: data}, IsManifest: true})
	if err != nil {
		return err
	}
	key, err := in.signer(c)
	if err != nil {
		return err
	}
	signed, err := publish.Publisher{Signer: key, Tell: in.printVerdict}.Sign(quotable(path), opened)
	if err != nil {
		return err
	}
	return in.writeManifest(c, signed, quotable(path))
}
