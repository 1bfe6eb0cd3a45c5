package cli

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
)

func reportFlags() []cli.Flag {
	return []cli.Flag{
		formatFlag(reportFormats()),
		listFlag("report", "also write a report to a file, given as `FORMAT=FILE`"),
		&cli.BoolFlag{Name: "full", Usage: "fold nothing and shorten nothing in the report"},
		listFlag("fail-on", "fail only on these `CLASSES`, such as breaking,risky, or on any\n(default: all but cosmetic and warning)"),
		listFlag("ignore", "waive the findings at `'TOOL-GLOB:/pointer'`, or at 'TOOL-GLOB:rule-id'"),
	}
}

func reportFormats() []string {
	var names []string
	for _, format := range report.Formats {
		names = append(names, format.Name)
	}
	return names
}

// formatFlag offers some formats, of which the first is the default.
func formatFlag(names []string) cli.Flag {
	return &cli.StringFlag{Name: "format", Value: names[0], Usage: "write `FORMAT`: " + strings.Join(names, ", ")}
}

func chosenFormat(c *cli.Context, names []string) (string, error) {
	name := c.String("format")
	if !slices.Contains(names, name) {
		return "", usage(c, "--format: there is no format %q; use %s", name, strings.Join(names, ", "))
	}
	return name, nil
}

// chosenGate reads --fail-on and --ignore, one by one, so that an error can name its flag.
func chosenGate(c *cli.Context) (review.Gate, error) {
	failOn := c.StringSlice("fail-on")
	if _, err := review.NewGate(failOn, nil); err != nil {
		return review.Gate{}, usage(c, "--fail-on: %v", err)
	}
	gate, err := review.NewGate(failOn, review.Matches(c.StringSlice("ignore")))
	if err != nil {
		return review.Gate{}, usage(c, "--ignore: %v", err)
	}
	return gate, nil
}

// styleFor suits a report to the stream that it goes to.
func styleFor(stream io.Writer) report.Style {
	var style report.Style
	if isScreen(stream) {
		width, _, _ := term.GetSize(int(stream.(*os.File).Fd())) // A width of 0 wraps nothing.
		style.Width = min(width, 120)
		style.Colour = os.Getenv("NO_COLOR") == ""
	}
	return style
}

// reportAdvice has the flags that a report may point its reader to.
var reportAdvice = report.Advice{
	Full:         "--full",
	RequireTrust: "--trust",
	Waive:        "--ignore",
	HTML:         "--format html",
	JSON:         "--format json",
}

// checkReportFlags finds the mistakes in --format and --report before any server is run.
func checkReportFlags(c *cli.Context) error {
	if _, err := chosenFormat(c, reportFormats()); err != nil {
		return err
	}
	_, err := reportFiles(c)
	return err
}

// render lays a result out for stdout, as the flags of reportFlags say.
func (in *invocation) render(c *cli.Context, result *review.Result) string {
	return renderAs(c, c.String("format"), result, styleFor(in.stdout))
}

func renderAs(c *cli.Context, formatName string, result *review.Result, style report.Style) string {
	style.Full = c.Bool("full")
	style.Title = c.Command.HelpName
	style.Advice = reportAdvice
	format := report.Formats[slices.Index(reportFormats(), formatName)]
	return format.Render(result, style)
}

// idleWaivers returns a warning for each waiver that waived nothing.
func idleWaivers(result *review.Result) []string {
	var warnings []string
	for _, waiver := range result.IdleWaivers() {
		name := "the waiver " + quotableWaiver(waiver)
		if waiver.HasLapsed() {
			warnings = append(warnings, name+" has lapsed, and waives nothing")
		} else {
			warnings = append(warnings, name+" matches nothing")
		}
	}
	return warnings
}

func quotableWaiver(waiver review.Waiver) string {
	if waiver.Place == "" {
		return "'" + waiver.Match + "'"
	}
	return "'" + waiver.Match + "' at " + waiver.Place
}

// note writes findings to stderr, for a command whose result is something else.
func (in *invocation) note(result *review.Result) {
	if result != nil && !result.IsEmpty() {
		in.toStderr(report.Text.Render(result, informingStyle(in.stderr)) + "\n")
	}
}

// informingStyle is for findings that do not decide the run's status by themselves.
// They are shown to someone who signs, so none of their new text is folded.
func informingStyle(stream io.Writer) report.Style {
	style := styleFor(stream)
	style.AllNewText = true
	style.OmitVerdict = true
	return style
}

// printReport writes the report on a manifest or a source, and ends with its status.
func (in *invocation) printReport(c *cli.Context, result *review.Result) error {
	for _, f := range result.Findings {
		if f.Rule.Class() == finding.Unreachable {
			in.say("ssx: %s", f.Message)
		}
	}
	for _, warning := range idleWaivers(result) {
		in.warn(warning)
	}
	filesErr := writeReportFiles(c, result)
	// A person has just read all there is to say. A program still gets its report.
	if result.State() == review.Unreachable && c.String("format") == report.Text.Name && !result.PerServer {
		return cmp.Or[error](filesErr, exitCouldNot)
	}
	if err := cmp.Or(in.print(in.render(c, result)), filesErr); err != nil {
		return err
	}
	isUnknownSigner := func(f finding.Finding) bool { return f.Rule == finding.SignerUntrusted }
	// Under a threshold, what is missing may be a signature, and the finding says so.
	needsKey := !c.IsSet("threshold") && slices.ContainsFunc(result.Findings, isUnknownSigner)
	if c.String("format") == report.Text.Name && needsKey {
		in.say("To trust a key, give it to --trust, or to ssx trust add.")
	}
	return statusOf(result)
}

func statusOf(result *review.Result) status {
	switch result.State() {
	case review.Clean:
		return exitClean
	case review.Unreachable:
		return exitCouldNot
	}
	return exitFindings
}
