package cli

import (
	"cmp"
	"context"
	"net/http"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/locate"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/review"
)

const manifestHelp = `A manifest is named by one of:
  FILE, or -                      the manifest itself
  FOLDER, or a .tgz, .zip, .mcpb  the ssx-manifest.json of that package
  npm:NAME[@VERSION]              that of a package in your npm registry
  URL                             a .json file, or the manifest that this server publishes`

// fetchFlags say how to reach a published manifest, for a command that has no SOURCE.
func fetchFlags() []cli.Flag {
	timeout := &cli.StringFlag{Name: "timeout", Value: "60s", Usage: "give each download this `DURATION`"}
	return append(tlsFlags(), timeout)
}

// manifestFile reads a manifest from wherever the user says it is. The header goes to the reference's origin.
func (in *invocation) manifestFile(c *cli.Context, text string, header http.Header) (review.File, error) {
	reference, err := locate.Parse(text)
	if err != nil {
		return review.File{}, err
	}
	if reference.Kind() == locate.File {
		data, err := in.read(text)
		return review.File{Name: text, Data: data}, err
	}
	timeout, err := duration(c, "timeout")
	if err != nil {
		return review.File{}, err
	}
	client, err := mcpclient.HTTPClient(tlsFiles(c))
	if err != nil {
		return review.File{}, err
	}
	ctx, stop := interruptible()
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(timeout, fleet.DefaultTimeout))
	defer cancel()
	return reference.File(ctx, locate.Options{Client: client, Header: header})
}

// isPublished reports whether an argument names a package or an address, and not a plain file.
func isPublished(text string) bool {
	reference, err := locate.Parse(text)
	return text != "" && (err != nil || reference.Kind() != locate.File)
}
