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

func reviewFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("trust", "accept signatures by this `KEY`, or by those in this file\n(default: $SSX_TRUST, else your own list)"),
		&cli.StringFlag{Name: "server-name", Usage: "require that the manifest names the server `NAME`"},
		&cli.StringFlag{Name: "server-version", Usage: "require that the manifest names this `VERSION`"},
		&cli.StringFlag{Name: "max-age", Usage: "require a scan within this `DURATION`, such as 30d"},
		listFlag("artifact", "require that the manifest records this `FILE`"),
		&cli.StringFlag{Name: "format", Value: "text", Usage: "write the report in `FORMAT`: " + strings.Join(formatNames(), ", ")},
		&cli.BoolFlag{Name: "full", Usage: "group nothing and shorten nothing in the report"},
		listFlag("fail-on", "fail only on these `CLASSES`, such as breaking,risky, or on any\n(default: all but cosmetic and warning)"),
		listFlag("ignore", "waive the findings at `'TOOL-GLOB:/pointer'`, or at 'TOOL-GLOB:rule-id'"),
	}
}

func (in *invocation) reviewer(c *cli.Context) (r review.Reviewer, err error) {
	if !slices.Contains(formatNames(), c.String("format")) {
		return r, usage(c, "--format: there is no format %q; use %s", c.String("format"), strings.Join(formatNames(), ", "))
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

// conclude writes a report, and ends with the status that it calls for.
func (in *invocation) conclude(c *cli.Context, r *report.Report) error {
	format := report.Formats[slices.Index(formatNames(), c.String("format"))]
	style := styleFor(in.stdout)
	style.Full = c.Bool("full")

	exit := exitClean
	for _, f := range r.Failing() {
		if f.Rule.Class() != finding.Unreachable {
			exit = exitFindings
			continue
		}
		exit = max(exit, exitCouldNot)
		in.say("ssx: %s", f.Message)
	}
	if exit == exitCouldNot && format.Name == "text" {
		return status(exit)
	}
	if err := in.print(format.Render(r, style)); err != nil {
		return err
	}
	return status(exit)
}
