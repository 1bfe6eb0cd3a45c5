package cli

import (
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/report"
)

var logFormats = []string{"text", "json"}

func (in *invocation) logCommand() *cli.Command {
	return &cli.Command{
		Name:      "log",
		Usage:     "verify the chain of a server's pins, and list who approved what, when and why",
		UsageText: "ssx log [--at TIME] NAME",
		Description: `It runs nothing. A missing or altered link exits with 2.

Example:
  ssx log notes
  ssx log --at 2027-03-01 --format json notes`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "at", Usage: "list only the pin in force at this `TIME`; a date means its end, in UTC"},
			formatFlag(logFormats), configFlag(), projectTrustFlag(), stateFlag(),
		},
		Action: in.log,
	}
}

func (in *invocation) log(c *cli.Context) error {
	names := in.operands(c)
	if len(names) != 1 {
		return usage(c, "log takes one server's NAME")
	}
	format, err := chosenFormat(c, logFormats)
	if err != nil {
		return err
	}
	moment, err := chosenMoment(c)
	if err != nil {
		return err
	}
	loaded, err := in.loadFleet(c, names)
	if err != nil {
		return err
	}
	log, err := loaded.Log(loaded.Servers[0])
	if err != nil {
		return err
	}
	if c.IsSet("at") {
		log.At(moment)
	}

	text := report.LogText(log)
	if format == "json" {
		text = report.LogJSON(log)
	}
	if err := in.print(text); err != nil {
		return err
	}
	in.note(log.Result)
	if len(log.Links) == 0 && log.Result.IsEmpty() {
		in.sayText(fmt.Sprintf("No pin was in force at %s.", moment.UTC().Format(time.RFC3339)))
	}
	return statusOf(log.Result)
}

// chosenMoment reads --at. A date stands for its last second.
func chosenMoment(c *cli.Context) (time.Time, error) {
	text := c.String("at")
	if text == "" {
		return time.Time{}, nil
	}
	moment, err := config.ParseEndOf(text)
	if err != nil {
		return time.Time{}, usage(c, "--at takes a date, such as 2027-03-01, or a time, such as 2027-03-01T12:00:00Z")
	}
	if len(text) == len(time.DateOnly) {
		return moment.Add(-time.Second), nil
	}
	return moment, nil
}
