package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/review"
)

func (in *invocation) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "check a manifest's signature and signer, offline",
		UsageText: "ssx verify [--trust KEY] MANIFEST...",
		Description: `A manifest passes if it is unaltered, consistent, unexpired, signed by a key that
you trust for its server, and what the flags expect.

Example:
  ssx verify --trust release.pub --server-version 1.4.0 server.json`,
		Flags:  reviewFlags(),
		Action: in.verify,
	}
}

func (in *invocation) verify(c *cli.Context) error {
	paths := in.operands(c)
	if len(paths) == 0 {
		return usage(c, "the MANIFEST is missing")
	}
	reviewer, err := in.reviewer(c)
	if err != nil {
		return err
	}
	inputs := make([]review.Input, len(paths))
	for i, path := range paths {
		inputs[i].Name = path
		if inputs[i].Data, err = in.read(path); err != nil {
			return err
		}
	}
	return in.conclude(c, reviewer.Verify(inputs))
}
