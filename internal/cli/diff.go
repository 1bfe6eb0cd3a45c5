package cli

import (
	"net/http"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/review"
)

func (in *invocation) diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "say what changed since a baseline, and what it means",
		UsageText: "ssx diff [--trust KEY] BASELINE SOURCE\nssx diff [--trust KEY] URL",
		Description: `The BASELINE is a file, or a published manifest as ssx verify takes it. If it is fetched,
or with --trust, SSX_TRUST or an expectation, it must pass verify, or the server is not run.
Otherwise an unsigned manifest serves as a lock file. A URL alone is compared with what it publishes.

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
	if c.NArg() == 0 {
		return usage(c, "the BASELINE is missing: a file, such as a manifest from ssx scan")
	}
	reviewer, err := in.reviewer(c)
	if err != nil {
		return err
	}
	// A URL alone is both the server and the place of its manifest.
	sourceArgs := c.Args().Tail()
	if c.NArg() == 1 && in.command == nil && urlScheme().MatchString(c.Args().First()) {
		sourceArgs = c.Args().Slice()
	}
	source, err := in.source(c, sourceArgs)
	if err != nil {
		return err
	}
	baseline, err := in.baseline(c, sourceArgs)
	if err != nil {
		return err
	}
	result, err := reviewer.Diff(baseline, source)
	if err != nil {
		return err
	}
	return in.printReport(c, result)
}

// baseline reads the first argument. A server's headers go with it only to that server's own origin.
func (in *invocation) baseline(c *cli.Context, sourceArgs []string) (review.Input, error) {
	text := c.Args().First()
	if !isPublished(text) {
		return in.fileInput(text)
	}
	server, _, err := in.server(c, sourceArgs)
	if err != nil {
		return review.Input{}, err
	}
	var header http.Header
	if server.URL != "" && mcpclient.Origin(server.URL) == mcpclient.Origin(text) {
		header = server.Header
	}
	file, err := in.manifestFile(c, text, header)
	return review.Input{File: file, IsManifest: true}, err
}
