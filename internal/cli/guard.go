package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/guard"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

func (in *invocation) guardCommand() *cli.Command {
	return &cli.Command{
		Name:      "guard",
		Usage:     "stand in front of a server, so that an agent sees and calls only what was signed",
		UsageText: "ssx guard MANIFEST SOURCE\nssx guard NAME\nssx guard --config FILE NAME -- COMMAND...",
		Description: `It is a stdio MCP server, for a client's config. The SOURCE is a URL, or -- and a command.
A NAME is a pinned server of a project. ssx protect writes the last form into your clients'
configs, and its COMMAND runs only if it is the pinned one.

Example:
  ssx guard --trust release.pub server.json -- npx -y some-mcp-server
  ssx guard --config /home/me/mcp/ssx.yaml --audit audit.jsonl files`,
		Flags: slices.Concat([]cli.Flag{
			trustFlag(), thresholdFlag(), policyFlag(), configFlag(), stateFlag(),
			listFlag("tolerate", "keep a tool's signed form on offer through changes of these `CLASSES`:\ncompatible,added,text, or none"),
			listFlag("allow", "offer only the tools that match a `GLOB`"),
			listFlag("deny", "offer no tool that matches this `GLOB`"),
			&cli.StringFlag{Name: "contact", Usage: "explain what is withheld in a tool, ssx_status, and name whom to ask in `TEXT`"},
			&cli.StringFlag{Name: "audit", Usage: "append a line of JSON for each decision to `FILE`"},
			&cli.BoolFlag{Name: "observe", Usage: "only report what would be withheld or refused"},
		}, callerFlags(), sourceFlags()),
		Action: in.guard,
	}
}

func (in *invocation) guard(c *cli.Context) error {
	in.stdinTaken = true // It belongs to the client.
	options, err := in.guardOptions(c)
	if err != nil {
		return err
	}
	g, err := guard.New(options)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	return g.Serve(ctx, in.stdin, in.stdout)
}

func (in *invocation) guardOptions(c *cli.Context) (guard.Options, error) {
	if c.NArg() == 0 || c.Args().First() == "-" {
		return guard.Options{}, usage(c, "guard takes a MANIFEST and a SOURCE, or a NAME")
	}
	caller, err := callerSettings(c)
	if err != nil {
		return guard.Options{}, err
	}
	settings, err := in.fleetOptions(c, nil)
	if err != nil {
		return guard.Options{}, err
	}
	tolerance, err := review.NewTolerance(c.StringSlice("tolerate"))
	if err != nil {
		return guard.Options{}, usage(c, "--tolerate: %v", err)
	}
	options := guard.Options{
		Settings: enforce.Settings{
			Tolerance: tolerance,
			Allow:     [][]string{c.StringSlice("allow")},
			Deny:      c.StringSlice("deny"),
			Contact:   c.String("contact"),
		},
		HasTolerance: c.IsSet("tolerate"),
		Options:      settings,
		Caller:       caller,
		Observe:      c.Bool("observe"),
		AuditFile:    c.String("audit"),
		Say:          func(message string) { in.say("ssx: %s", safetext.Line(message)) },
	}

	bringsLaunch := c.IsSet("config") && !clients.IsManifest(c.Args().First())
	isNamed := c.NArg() == 1 && (in.command == nil || bringsLaunch)
	if isNamed {
		if anySet(c, "env", "header", "oauth-issuer", "oauth-client-id", "ca", "cert", "cert-key") {
			return guard.Options{}, usage(c, "the launch of a NAME comes from ssx.yaml alone")
		}
		options.Names = c.Args().Slice()
		options.Source.Command = in.command
		return options, nil
	}
	if first := c.Args().First(); !isPublished(first) && !isFile(first) && !strings.ContainsAny(first, "./\\") {
		return guard.Options{}, usage(c, "there is no manifest %s; a NAME with its command needs --config", quotable(first))
	}
	if c.IsSet("state") {
		return guard.Options{}, usage(c, "--state is for a NAME, since only a project's pins are remembered")
	}
	source, isLive, err := in.server(c, c.Args().Tail())
	if err != nil {
		return guard.Options{}, err
	}
	if !isLive {
		return guard.Options{}, usage(c, "guard needs a live SOURCE: a URL, or -- and a command")
	}
	options.Manifest = c.Args().First()
	options.Source = source
	return options, nil
}
