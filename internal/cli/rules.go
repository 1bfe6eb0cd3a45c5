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
		Flags:       []cli.Flag{formatFlag(report.RuleFormats)},
		Action:      in.rules,
	}
}

func (in *invocation) rules(c *cli.Context) error {
	var rules []finding.Rule
	for _, id := range in.operands(c) {
		rule := finding.Rule(id)
		if rule.Class() == "" {
			return usage(c, "there is no rule %q; ssx rules lists them all", id)
		}
		rules = append(rules, rule)
	}
	if rules == nil {
		rules = finding.Rules()
	}
	format, err := chosenFormat(c, report.RuleFormats)
	if err != nil {
		return err
	}
	return in.print(report.Rules(rules, format, styleFor(in.stdout)))
}
