package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/pin"
	"github.com/ssx-mcp/ssx/internal/fleet/protect"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

func (in *invocation) protectCommand() *cli.Command {
	return &cli.Command{
		Name:      "protect",
		Usage:     "rewrite your clients' entries so that each pinned server runs through guard",
		UsageText: "ssx protect [--dry-run] [--yes] [NAME...]\nssx protect --undo [NAME...]",
		Description: `It shows the edit and asks. Without a terminal and without --yes, it exits with 2.
Files keep their comments, order and mode, and no secret leaves them.

Example:
  ssx protect --contact "the help desk"
  ssx protect --undo notes`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "agree without being asked"},
			&cli.BoolFlag{Name: "dry-run", Usage: "show the edit, and write nothing"},
			&cli.BoolFlag{Name: "undo", Usage: "restore the entries"},
			&cli.StringFlag{Name: "contact", Usage: "have guard name whom to ask in this `TEXT`, when it withholds something"},
			configFlag(),
		},
		Action: in.protect,
	}
}

const (
	errEditDeclined = review.Refusal("nothing is changed")
	errEditUnasked  = review.Refusal("nothing is changed, because there is no terminal to ask on (agree with --yes)")
)

func (in *invocation) protect(c *cli.Context) error {
	plan, err := in.planProtection(c)
	if err != nil {
		return err
	}
	if err := in.print(describePlan(plan, c.String("config"))); err != nil {
		return err
	}
	for _, left := range plan.Left {
		in.warn(left.String())
	}
	for _, warning := range plan.Warnings {
		in.warn(warning)
	}
	if !plan.IsEmpty() && !c.Bool("dry-run") {
		if err := in.applyPlan(c, plan); err != nil {
			return err
		}
	}
	in.sayText(planOutcome(c, plan))
	// Among many servers, some that are left are usual. It fails if one was asked for, or if all are left.
	wasAskedFor := len(in.operands(c)) > 0 || c.Bool("undo") || len(plan.Edits)+plan.Done == 0
	if len(plan.Left) > 0 && wasAskedFor {
		return exitFindings
	}
	return nil
}

func (in *invocation) planProtection(c *cli.Context) (*protect.Plan, error) {
	options, err := in.fleetOptions(c, in.operands(c))
	if err != nil {
		return nil, err
	}
	if c.Bool("undo") && c.IsSet("contact") {
		return nil, usage(c, "--undo and --contact do not go together")
	}
	if c.Bool("undo") {
		return protect.PrepareUndo(options)
	}
	program, err := protect.Program(filepath.Dir(options.ConfigFile))
	if err != nil {
		return nil, err
	}
	return protect.Prepare(protect.Options{Options: options, Program: program, Contact: c.String("contact")})
}

func (in *invocation) applyPlan(c *cli.Context, plan *protect.Plan) error {
	ask := in.asker()
	switch {
	case c.Bool("yes"):
	case ask == nil:
		return errEditUnasked
	case ask("Make these edits?", false) != pin.Yes:
		return errEditDeclined
	}
	return plan.Apply()
}

func describePlan(plan *protect.Plan, projectFile string) string {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString(safetext.Line(fmt.Sprintf(format, args...)) + "\n")
	}
	for _, edit := range plan.Edits {
		line("%s (%s, %s)", edit.Server, edit.Place, edit.Client)
		line("  - %s", edit.Before)
		line("  + %s", edit.After)
		if edit.Note != "" {
			line("  %s", edit.Note)
		}
	}
	if plan.Settings != nil {
		line("%s, under guard", projectFile)
	}
	for _, setting := range plan.Settings {
		line("  + %s", setting)
	}
	if plan.TurnsOnTolerance() {
		line("  With that tolerance, a tool that changes harmlessly stays on offer in its signed form.")
	}
	return safetext.Defuse(text.String())
}

func planOutcome(c *cli.Context, plan *protect.Plan) string {
	entries := fmt.Sprint(len(plan.Edits), " entries")
	if len(plan.Edits) == 1 {
		entries = "1 entry"
	}
	switch {
	case plan.IsEmpty():
		return "There is nothing to change."
	case c.Bool("dry-run"):
		return "Nothing is changed, since this is a dry run."
	case len(plan.Edits) == 0:
		return "Wrote " + c.String("config") + "."
	case c.Bool("undo"):
		return "Restored " + entries + ". Restart your clients."
	}
	return "Protected " + entries + ". Restart your clients; ssx protect --undo restores what they had."
}
