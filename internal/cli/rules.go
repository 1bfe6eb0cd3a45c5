package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/report"
)

func (in *invocation) rulesCommand() *cli.Command {
	return &cli.Command{
		Name:        "rules",
		Usage:       "explain the rules that findings cite",
		UsageText:   "ssx rules [ID...]",
		Description: "Example:\n  ssx rules parameter-required",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "format", Value: "text", Usage: "write `FORMAT`: text, json, markdown"}},
		Action:      in.rules,
	}
}

func (in *invocation) rules(c *cli.Context) error {
	var rules []finding.Rule
	for _, id := range in.operands(c) {
		if finding.Rule(id).Class() == "" {
			return usage(c, "there is no rule %q; ssx rules lists them all", id)
		}
		rules = append(rules, finding.Rule(id))
	}
	if rules == nil {
		rules = finding.Rules()
	}
	text, err := report.Rules(rules, c.String("format"), styleFor(in.stdout))
	if err != nil {
		return usage(c, "%v", err)
	}
	return in.print(text)
}
