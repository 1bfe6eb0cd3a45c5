package cli

import (
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/attest"
	"github.com/ssx-mcp/ssx/internal/publish"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/internal/signer"
)

func (in *invocation) attestCommand() *cli.Command {
	return &cli.Command{
		Name:      "attest",
		Usage:     "tie a manifest to its artifacts, in a bundle that cosign verifies",
		UsageText: "ssx attest [--statement] [-o FILE] MANIFEST",
		Description: `The bundle holds a signed in-toto statement. Its subjects are the files that
ssx scan --artifact recorded, and its predicate is the manifest.

Example:
  ssx attest --key release --pem release.pem -o server.sigstore.json server.json
  cosign verify-blob-attestation --key release.pem --bundle server.sigstore.json \
    --type ` + attest.PredicateType + ` \
    --insecure-ignore-tlog server.tgz`,
		Flags: append([]cli.Flag{
			outputFlag(),
			keyFlag(),
			&cli.StringFlag{Name: "pem", Usage: "also write the public key to `FILE`, in the form that cosign reads"},
			&cli.BoolFlag{Name: "statement", Usage: "write the bare statement, for cosign or a CI service to sign"},
		}, candidateFlags()...),
		Action: in.attest,
	}
}

func (in *invocation) attest(c *cli.Context) error {
	if err := checkAttestFlags(c); err != nil {
		return err
	}
	given, err := in.candidate(c)
	if err != nil {
		return err
	}
	publisher := publish.Publisher{Expect: &given.expect, Tell: in.printVerdict}
	if !c.Bool("statement") {
		publisher.Signer, err = in.signer(c)
		if err != nil {
			return err
		}
	}
	data, err := publisher.Attest(given.name, given.Opened)
	if err != nil {
		return err
	}
	if c.IsSet("pem") {
		if err := in.writePEM(c.String("pem"), publisher.Signer); err != nil {
			return err
		}
	}
	if err := in.write(c.String("output"), data); err != nil {
		return err
	}
	in.tellAttested(c, given)
	return nil
}

func checkAttestFlags(c *cli.Context) error {
	if c.Bool("statement") && anySet(c, "key", "pem") {
		return usage(c, "--statement signs nothing, so it takes neither --key nor --pem")
	}
	pem := c.String("pem")
	source := c.Args().First()
	if isFile(source) && (isSameFile(source, c.String("output")) || isSameFile(source, pem)) {
		return usage(c, "that would overwrite the manifest %s", quotable(source))
	}
	if c.IsSet("pem") && (pem == "-" || filepath.Clean(pem) == filepath.Clean(c.String("output"))) {
		return usage(c, "--pem takes a file of its own")
	}
	return nil
}

func (in *invocation) writePEM(path string, s *signer.Signer) error {
	key, err := s.Key()
	if err != nil {
		return err
	}
	data, err := attest.PublicPEM(key)
	if err != nil {
		return err
	}
	return in.write(path, data)
}

// tellAttested names the server, since it chose that name itself.
func (in *invocation) tellAttested(c *cli.Context, given candidate) {
	content := safetext.Line(report.Describe(given.Surface.Server, len(given.Surface.Tools)))
	message := "Attested " + content
	if c.Bool("statement") {
		message = "Stated " + content + ", unsigned"
	}
	if c.IsSet("output") {
		message = c.String("output") + ": " + message
	}
	in.sayText(message)
}
