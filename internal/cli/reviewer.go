package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/trust"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

func trustFlag() cli.Flag {
	return listFlag("trust", "accept signatures by this `KEY`, or by those in this file\n(default: $SSX_TRUST, else your own list)")
}

func policyFlag() cli.Flag {
	return listFlag("policy", "hold the tools to the definitions in this file or folder, `PATH`")
}

// reviewerFlags are those of the commands that judge a manifest.
func reviewerFlags() []cli.Flag {
	return append([]cli.Flag{
		trustFlag(),
		&cli.StringFlag{Name: "server-name", Usage: "require that the manifest names the server `NAME`"},
		&cli.StringFlag{Name: "server-version", Usage: "require that the manifest names this `VERSION`"},
		&cli.StringFlag{Name: "max-age", Usage: "require a scan within this `DURATION`, such as 30d"},
		listFlag("artifact", "require that the manifest records this `FILE`"),
		policyFlag(),
	}, reportFlags()...)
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

func expectations(c *cli.Context) (verify.Expect, error) {
	maxAge, err := duration(c, "max-age")
	if err != nil {
		return verify.Expect{}, err
	}
	files, err := artifacts(c)
	if err != nil {
		return verify.Expect{}, err
	}
	return verify.Expect{
		ServerName:    c.String("server-name"),
		ServerVersion: c.String("server-version"),
		MaxAge:        maxAge,
		Artifacts:     files,
	}, nil
}

// artifacts returns the files of --artifact, with their digests.
func artifacts(c *cli.Context) ([]manifest.Artifact, error) {
	var list []manifest.Artifact
	for _, path := range c.StringSlice("artifact") {
		digest, err := digestOf(path)
		if err != nil {
			return nil, fmt.Errorf("--artifact %w", fileError(path, err))
		}
		list = append(list, manifest.Artifact{Name: filepath.Base(path), Digest: digest})
	}
	return list, nil
}

func digestOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), nil
}
