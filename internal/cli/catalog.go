package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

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

func (in *invocation) caller(c *cli.Context) (policy.Caller, error) {
	caller := policy.Caller{Context: c.String("context"), Permissions: c.StringSlice("permission"), Role: c.String("role"), MaxDataClass: c.String("max-data-class")}
	switch {
	case c.IsSet("max-data-class") && !slices.Contains(policy.DataClasses(), caller.MaxDataClass):
		return caller, usage(c, "--max-data-class takes one of %s", strings.Join(policy.DataClasses(), ", "))
	case c.IsSet("agent-policy") != c.IsSet("assignment"):
		return caller, usage(c, "--agent-policy and --assignment go together")
	case !c.IsSet("agent-policy"):
		return caller, nil
	}
	data, err := document.Content(c.String("agent-policy"))
	if err != nil {
		return caller, err
	}
	a, err := policy.ReadAssignment(c.String("agent-policy"), data, c.String("assignment"))
	if err != nil {
		return caller, err
	}
	if c.IsSet("role") && a.Allowed && caller.Role != a.Role {
		return caller, usage(c, "--role contradicts the assignment, whose role is %s", a.Role)
	}
	if caller.Assignment = a; a.Warning != "" {
		in.warn(a.Warning)
	}
	return caller, nil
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
			policyFlag(), listFlag("trust", "require a manifest that is signed by this `KEY`, or by one in this file"),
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
	caller, err := in.caller(c)
	if err != nil {
		return err
	}
	p, err := in.givenPolicy(c)
	if err != nil {
		return err
	}
	surface, m, source, err := in.surface(c)
	if err != nil {
		return err
	}
	if surface.HashOnly {
		return usage(c, "%s holds only hashes, and a catalogue needs the tools: use the live server", shown(source.Name))
	}
	p = p.OrStored(m, source.Name, source.Data)
	catalog, records := report.Catalog{}, []any{}
	for _, d := range p.Decide(surface, caller) {
		if d.Reason != "" {
			catalog.Excluded = append(catalog.Excluded, report.Exclusion{Tool: d.Tool.Name(), Reason: d.Reason})
			continue
		}
		catalog.Tools = append(catalog.Tools, d.Listed())
		if format != "toolmodel" {
			continue
		}
		if record, err := d.Record(surface.Server); err == nil {
			records = append(records, record)
		} else {
			in.warn(err.Error() + ", so it is left out")
		}
	}
	switch format {
	case "json":
		return in.print(catalog.JSON())
	case "toolmodel":
		for _, e := range catalog.Excluded { // the format has no place for them
			in.say("%s is excluded: %s", safetext.Line(e.Tool), safetext.Line(e.Reason))
		}
		return in.print(report.JSON(records))
	}
	return in.print(catalog.Text(styleFor(in.stdout)))
}
