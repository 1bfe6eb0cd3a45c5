package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// callerFlags say who asks for tools.
func callerFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "context", Usage: "the caller acts in this `CONTEXT`, such as chat"},
		listFlag("permission", "the caller has this `PERMISSION`"),
		&cli.StringFlag{Name: "role", Usage: "the caller has this `ROLE`"},
		&cli.StringFlag{Name: "max-data-class", Usage: "admit data up to `CLASS`: " + strings.Join(policy.DataClasses(), ", ")},
		&cli.StringFlag{Name: "agent-policy", Usage: "limit the caller by the TokenX agent policy in `FILE`"},
		&cli.StringFlag{Name: "assignment", Usage: "the caller has the assignment with this `KEY` in the agent policy"},
	}
}

// callerSettings reads the flags of callerFlags.
func callerSettings(c *cli.Context) (policy.CallerSettings, error) {
	classes := policy.DataClasses()
	if c.IsSet("max-data-class") && !slices.Contains(classes, c.String("max-data-class")) {
		return policy.CallerSettings{}, usage(c, "--max-data-class takes one of %s", strings.Join(classes, ", "))
	}
	if c.IsSet("agent-policy") != c.IsSet("assignment") {
		return policy.CallerSettings{}, usage(c, "--agent-policy and --assignment go together")
	}
	return policy.CallerSettings{
		Caller: policy.Caller{
			Context:      c.String("context"),
			Permissions:  c.StringSlice("permission"),
			Role:         c.String("role"),
			MaxDataClass: c.String("max-data-class"),
		},
		AgentPolicy:   c.String("agent-policy"),
		AssignmentKey: c.String("assignment"),
	}, nil
}

var catalogFormats = []string{"text", "json", "toolmodel"}

func (in *invocation) catalogCommand() *cli.Command {
	return &cli.Command{
		Name:      "catalog",
		Usage:     "list the tools that a caller is eligible for, and say why not the others",
		UsageText: "ssx catalog [--policy PATH] [--context CONTEXT] [--permission PERMISSION] SOURCE",
		Description: "Without --policy it uses the manifest's own, and with neither it lists every tool.\n\n" + sourceHelp + `

Example:
  ssx catalog --context chat --permission notes.read server.json`,
		Flags: slices.Concat([]cli.Flag{
			policyFlag(),
			listFlag("trust", "require a manifest that is signed by this `KEY`, or by one in this file"),
			formatFlag(catalogFormats),
		}, callerFlags(), sourceFlags()),
		Action: in.catalog,
	}
}

func (in *invocation) catalog(c *cli.Context) error {
	format, err := chosenFormat(c, catalogFormats)
	if err != nil {
		return err
	}
	settings, err := callerSettings(c)
	if err != nil {
		return err
	}
	caller, err := settings.Load(in.read, in.warn)
	if err != nil {
		return err
	}
	given, err := in.givenPolicy(c)
	if err != nil {
		return err
	}
	opened, err := in.openSource(c)
	if err != nil {
		return err
	}
	if opened.Surface.HashOnly {
		source := quotable(c.Args().First())
		return usage(c, "%s holds only hashes, and a catalogue needs the tools: use the live server", source)
	}
	decisions := given.Or(opened.Policy).Decide(opened.Surface, caller)
	switch format {
	case "toolmodel":
		return in.printRecords(decisions, opened.Surface.Server)
	case "json":
		return in.print(catalogOf(decisions).JSON())
	}
	return in.print(catalogOf(decisions).Text(styleFor(in.stdout)))
}

func catalogOf(decisions []policy.Decision) report.Catalog {
	var catalog report.Catalog
	for _, decision := range decisions {
		if decision.Reason == "" {
			catalog.Tools = append(catalog.Tools, decision.Listed())
			continue
		}
		exclusion := report.Exclusion{Tool: decision.Tool.Name(), Reason: decision.Reason}
		catalog.Excluded = append(catalog.Excluded, exclusion)
	}
	return catalog
}

// printRecords writes the eligible tools as toolmodel records.
// That format has no place for the others, so they go to stderr.
func (in *invocation) printRecords(decisions []policy.Decision, server manifest.Server) error {
	records := []any{}
	for _, decision := range decisions {
		if decision.Reason != "" {
			in.say("%s is excluded: %s", safetext.Line(decision.Tool.Name()), safetext.Line(decision.Reason))
			continue
		}
		record, err := decision.Record(server)
		if err != nil {
			in.warn(err.Error() + ", so it is left out")
			continue
		}
		records = append(records, record)
	}
	return in.print(report.JSON(records))
}
