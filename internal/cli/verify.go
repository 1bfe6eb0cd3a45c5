package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/review"
)

func (in *invocation) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "check a manifest's signature and signer",
		UsageText: "ssx verify [--trust KEY] MANIFEST...",
		Description: `A manifest passes if it is unaltered, consistent, unexpired, signed by a key that
you trust for its server, and what the flags expect. Only npm: and a URL use the network.

` + manifestHelp + `

Example:
  ssx verify --trust release.pub --server-version 1.4.0 server.json
  ssx verify --trust approvers --threshold 2 --min-version 1.4.0 server.json`,
		Flags:  append(reviewerFlags(), fetchFlags()...),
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
		file, err := in.manifestFile(c, path, nil)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	return in.printReport(c, reviewer.Verify(files))
}
