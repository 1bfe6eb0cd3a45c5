package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/pin"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

func (in *invocation) pinCommand() *cli.Command {
	return &cli.Command{
		Name:      "pin",
		Usage:     "show what a project's servers offer, and sign it if you agree",
		UsageText: "ssx pin [--yes] [NAME...]",
		Description: `It asks before it runs a new or changed launch, and again before it signs.
Without a terminal and without --yes, it does neither and exits with 2.
New hidden or suspect text is signed only by an answer at the prompt, or under --ignore.
Under a threshold, a pin waits until enough approvers have run this command.

Example:
  ssx pin
  ssx pin --tool search_notes --reason "ticket 7" notes
  ssx pin --from published.json notes`,
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "agree without being asked"},
			listFlag("tool", "accept only the change to the tool `NAME`"),
			&cli.StringFlag{Name: "from", Usage: "accept the surface only if it matches a publisher's trusted `MANIFEST`"},
			listFlag("ignore", "sign hidden or suspect text at `'TOOL-GLOB:/pointer'`, or at 'TOOL-GLOB:rule-id', without a prompt"),
			&cli.StringFlag{Name: "reason", Usage: "record this `TEXT` under the signature, for ssx log"},
			&cli.StringFlag{Name: "expires", Usage: "make new pins that hold for this `DURATION`, such as 90d"},
			&cli.BoolFlag{Name: "allow-older", Usage: "approve an older release or an earlier pin, as a new pin"},
			&cli.BoolFlag{Name: "pending", Usage: "with --yes, also sign the new tools that only guard has seen"},
			&cli.BoolFlag{Name: "drop-forms", Usage: "withdraw the approval of the tools and forms that only guard sees"},
			keyFlag(),
			stateFlag(),
		}, projectFlags()...),
		Action: in.pin,
	}
}

func (in *invocation) pin(c *cli.Context) error {
	options, err := in.pinOptions(c)
	if err != nil {
		return err
	}
	// A server that fails does not stop the others, and the worst status counts.
	exit := exitClean
	options.Console.Failed = func(server string, err error) {
		exit = max(exit, in.explain(fmt.Errorf("%s: %w", safetext.Line(server), err)))
	}
	run, err := pin.Start(options)
	if err != nil {
		return err
	}
	// Signals are caught only while servers run, so that Ctrl-C at a prompt ends ssx at once.
	ctx, stop := interruptible()
	err = run.Scan(ctx)
	stop()
	if err != nil {
		return errInterrupted
	}
	run.Finish()
	return exit
}

func (in *invocation) pinOptions(c *cli.Context) (pin.Options, error) {
	names := in.operands(c)
	if anySet(c, "tool", "from") && len(names) != 1 {
		return pin.Options{}, usage(c, "--tool and --from each take one server's NAME")
	}
	if c.IsSet("tool") && c.IsSet("from") {
		return pin.Options{}, usage(c, "--tool and --from do not go together")
	}
	if c.Bool("pending") && c.Bool("drop-forms") {
		return pin.Options{}, usage(c, "--pending and --drop-forms do not go together")
	}
	key, err := keyFile(c)
	if err != nil {
		return pin.Options{}, err
	}
	project, err := in.fleetOptions(c, names)
	if err != nil {
		return pin.Options{}, err
	}
	lifetime, err := duration(c, "expires")
	if err != nil {
		return pin.Options{}, err
	}
	var release review.File
	if c.IsSet("from") {
		release, err = in.manifestFile(c, c.String("from"), nil)
		if err != nil {
			return pin.Options{}, err
		}
	}
	return pin.Options{
		Options:    project,
		AllowOlder: c.Bool("allow-older"),
		Pending:    c.Bool("pending"),
		DropForms:  c.Bool("drop-forms"),
		Reason:     c.String("reason"),
		Lifetime:   lifetime,
		Tools:      c.StringSlice("tool"),
		Release:    release,
		Yes:        c.Bool("yes"),
		KeyFile:    key,
		Keys:       in.keyFinder(),
		Console: pin.Console{
			Show:   in.print,
			Page:   in.page,
			Style:  informingStyle(in.stdout),
			Remark: func(server string, err error) { in.warn(fmt.Sprintf("%s: %v", server, withAdvice(err))) },
			Ask:    in.asker(),
			Note:   in.note,
			Say:    in.sayText,
		},
	}, nil
}
