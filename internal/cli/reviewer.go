package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/trust"
)

func trustFlag() cli.Flag {
	return listFlag("trust", "accept signatures by this `KEY`, or by those in this file\n(default: $SSX_TRUST, else your own list)")
}

func policyFlag() cli.Flag {
	return listFlag("policy", "hold the tools to the definitions in this file or folder, `PATH`")
}

// reviewerFlags are those of the commands that judge a manifest.
func reviewerFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{trustFlag()}, expectationFlags(), []cli.Flag{policyFlag()}, reportFlags())
}

// reviewer reads the flags of reviewerFlags.
func (in *invocation) reviewer(c *cli.Context) (review.Reviewer, error) {
	if err := checkReportFlags(c); err != nil {
		return review.Reviewer{}, err
	}
	given, err := in.givenPolicy(c)
	if err != nil {
		return review.Reviewer{}, err
	}
	gate, err := chosenGate(c)
	if err != nil {
		return review.Reviewer{}, err
	}
	expect, err := expectations(c)
	if err != nil {
		return review.Reviewer{}, err
	}
	list, err := in.trustList(c)
	if err != nil {
		return review.Reviewer{}, err
	}
	return review.Reviewer{
		Trust:     list.Entries,
		Strict:    list.Chosen,
		Expect:    expect,
		Gate:      gate,
		Versioned: c.Bool("versioned"),
		Policy:    given,
		DropText:  !wantsFormat(c, "sarif"),
	}, nil
}

func (in *invocation) trustLoader() trust.Loader {
	return trust.Loader{Read: in.read, Warn: in.warn}
}

func (in *invocation) trustList(c *cli.Context) (trust.List, error) {
	return in.trustLoader().Resolve(c.StringSlice("trust"), nil)
}

func (in *invocation) givenPolicy(c *cli.Context) (policy.Policy, error) {
	return policy.Load(c.StringSlice("policy"), in.read, in.warn)
}
