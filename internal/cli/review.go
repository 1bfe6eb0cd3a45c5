package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
)

func formatNames() (names []string) {
	for _, f := range report.Formats {
		names = append(names, f.Name)
	}
	return names
}

func formatFlag(names []string) cli.Flag {
	return &cli.StringFlag{Name: "format", Value: names[0], Usage: "write `FORMAT`: " + strings.Join(names, ", ")}
}

func chosenFormat(c *cli.Context, names []string) (string, error) {
	if !slices.Contains(names, c.String("format")) {
		return "", usage(c, "--format: there is no format %q; use %s", c.String("format"), strings.Join(names, ", "))
	}
	return c.String("format"), nil
}

func trustFlag() cli.Flag {
	return listFlag("trust", "accept signatures by this `KEY`, or by those in this file\n(default: $SSX_TRUST, else your own list)")
}

func reviewFlags() []cli.Flag {
	return append([]cli.Flag{
		trustFlag(),
		&cli.StringFlag{Name: "server-name", Usage: "require that the manifest names the server `NAME`"},
		&cli.StringFlag{Name: "server-version", Usage: "require that the manifest names this `VERSION`"},
		&cli.StringFlag{Name: "max-age", Usage: "require a scan within this `DURATION`, such as 30d"},
		listFlag("artifact", "require that the manifest records this `FILE`"),
		policyFlag(),
	}, reportFlags()...)
}

func reportFlags() []cli.Flag {
	return []cli.Flag{
		formatFlag(formatNames()),
		&cli.BoolFlag{Name: "full", Usage: "group nothing and shorten nothing in the report"},
		listFlag("fail-on", "fail only on these `CLASSES`, such as breaking,risky, or on any\n(default: all but cosmetic and warning)"),
		listFlag("ignore", "waive the findings at `'TOOL-GLOB:/pointer'`, or at 'TOOL-GLOB:rule-id'"),
	}
}

func (in *invocation) reviewer(c *cli.Context) (r review.Reviewer, err error) {
	if _, err := chosenFormat(c, formatNames()); err != nil {
		return r, err
	}
	if r.Policy, err = in.givenPolicy(c); err != nil {
		return r, err
	}
	if r.Gate, err = review.NewGate(c.StringSlice("fail-on"), c.StringSlice("ignore")); err != nil {
		return r, usage(c, "%v", err)
	}
	r.Expect.ServerName, r.Expect.ServerVersion = c.String("server-name"), c.String("server-version")
	if r.Expect.MaxAge, err = duration(c, "max-age"); err != nil {
		return r, err
	}
	if r.Expect.Artifacts, err = artifacts(c); err != nil {
		return r, err
	}
	r.Trust, r.Strict, err = in.trust(c)
	// An expectation of a manifest that anyone could have written would check nothing.
	r.Strict = r.Strict || slices.ContainsFunc([]string{"server-name", "server-version", "max-age", "artifact"}, c.IsSet)
	return r, err
}

func (in *invocation) render(c *cli.Context, r *review.Result) string {
	style := styleFor(in.stdout)
	style.Full = c.Bool("full")
	style.Title = c.Command.HelpName
	return report.Formats[slices.Index(formatNames(), c.String("format"))].Render(r, style)
}

// conclude writes a report, and ends with the status that it calls for.
func (in *invocation) conclude(c *cli.Context, r *review.Result) error {
	exit := exitClean
	for _, f := range r.Failing() {
		if f.Rule.Class() != finding.Unreachable {
			exit = exitFindings
			continue
		}
		exit = max(exit, exitCouldNot)
		if !r.PerServer {
			in.say("ssx: %s", f.Message)
		}
	}
	if exit == exitCouldNot && c.String("format") == "text" && !r.PerServer {
		return status(exit)
	}
	if err := in.print(in.render(c, r)); err != nil {
		return err
	}
	return status(exit)
}
