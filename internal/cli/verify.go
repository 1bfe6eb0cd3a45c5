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
		Flags:  reviewerFlags(),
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
	var files []review.File
	for _, path := range paths {
		data, err := in.read(path)
		if err != nil {
			return err
		}
		files = append(files, review.File{Name: path, Data: data})
	}
	return in.printReport(c, reviewer.Verify(files))
}
