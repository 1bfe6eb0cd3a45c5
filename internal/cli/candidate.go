package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/verify"
)

// A candidate is an intact manifest that sign or attest has been given.
type candidate struct {
	review.Opened
	name   string // for messages
	trust  keys.TrustList
	expect verify.Expect
}

// candidateFlags let the job that holds the key refuse what it did not expect.
func candidateFlags() []cli.Flag {
	return append(expectationFlags(), listFlag("trust", "require an earlier signature by this `KEY`, or by one in this file"))
}

// candidate opens the command's one MANIFEST, and reads the flags of candidateFlags.
func (in *invocation) candidate(c *cli.Context) (candidate, error) {
	args := in.operands(c)
	if len(args) != 1 {
		return candidate{}, usage(c, "%s takes one MANIFEST", c.Command.Name)
	}
	expect, err := expectations(c)
	if err != nil {
		return candidate{}, err
	}
	file, err := in.manifestFile(c, args[0], nil)
	if err != nil {
		return candidate{}, err
	}
	list, err := in.trustList(c)
	if err != nil {
		return candidate{}, err
	}
	// SSX_TRUST asks for no signature here: a job that sets it still signs its own unsigned scans.
	reviewer := review.Reviewer{
		Trust:  list.Entries,
		Strict: anySet(c, "trust", "threshold"),
		Expect: verify.Expect{Threshold: expect.Threshold},
	}
	file.Name = quotable(file.Name)
	opened, err := reviewer.Open(review.Input{File: file, IsManifest: true}, false)
	return candidate{Opened: opened, name: file.Name, trust: list.Entries, expect: expect}, err
}
