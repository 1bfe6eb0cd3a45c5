package cli

import (
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/review"
	semver "github.com/ssx-mcp/ssx/internal/version"
	"github.com/ssx-mcp/ssx/verify"
)

func (in *invocation) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "check a manifest's signature and signer, offline",
		UsageText: "ssx verify [--trust KEY] MANIFEST...",
		Description: `A manifest passes if it is unaltered, consistent, unexpired, signed by a key that
you trust for its server, and what the flags expect.

Example:
  ssx verify --trust release.pub --server-version 1.4.0 server.json
  ssx verify --trust approvers --threshold 2 --min-version 1.4.0 server.json`,
		Flags:  verifyFlags(),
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
	reviewer.Expect, err = withReleaseFlags(c, reviewer.Expect)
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

func verifyFlags() []cli.Flag {
	return slices.Concat(reviewerFlags(), []cli.Flag{
		&cli.StringFlag{Name: "min-version", Usage: "require this semantic `VERSION`, or a later one"},
		&cli.StringFlag{Name: "package", Usage: "require that the manifest names the package `NAME`"},
		thresholdFlag(),
	})
}

// withReleaseFlags adds to want what the flags expect that only verifyFlags has.
func withReleaseFlags(c *cli.Context, want verify.Expect) (verify.Expect, error) {
	want.Package = c.String("package")
	want.MinVersion = c.String("min-version")
	if c.IsSet("min-version") && !semver.IsReadable(want.MinVersion) {
		return verify.Expect{}, usage(c, "--min-version: %q is not a semantic version, such as 1.4.0", want.MinVersion)
	}
	var err error
	want.Threshold, err = chosenThreshold(c)
	return want, err
}

// thresholdFlag takes text, since a flag for integers would read 010 as eight.
func thresholdFlag() cli.Flag {
	return &cli.StringFlag{Name: "threshold", Usage: "require signatures by `N` distinct trusted keys"}
}

// chosenThreshold returns the value of --threshold, or 0 if it is not given.
func chosenThreshold(c *cli.Context) (int, error) {
	if !c.IsSet("threshold") {
		return 0, nil
	}
	threshold, err := strconv.Atoi(c.String("threshold"))
	if err != nil || threshold < 1 {
		return 0, usage(c, "--threshold: %q is not a number of signers, such as 2", c.String("threshold"))
	}
	return threshold, nil
}
