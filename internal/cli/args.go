package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// flagsFirst moves flags ahead of the arguments, behind which urfave/cli would
// take them for more arguments. It refuses an empty value, which is usually an
// unset variable that would turn a check off.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	command, depth := commandAt(app, args)
	if depth == 0 || len(command.Subcommands) > 0 {
		if depth < len(args) && !strings.HasPrefix(args[depth], "-") {
			return args[:depth+1], nil
		}
		return args, nil
	}
	var flags, operands []string
	for rest := args[depth:]; len(rest) > 0; rest = rest[1:] {
		if rest[0] == "-" || !strings.HasPrefix(rest[0], "-") {
			operands = append(operands, rest[0])
			continue
		}
		name, value, joined := strings.Cut(rest[0], "=")
		if name == "-h" || name == "--help" || name == "-help" {
			return append(args[:depth:depth], "--help"), nil
		}
		if !takesValue(command, name) {
			flags = append(flags, rest[0])
			continue
		}
		// An unquoted, unset variable leaves the next flag where the value should be.
		if !joined && len(rest) > 1 && !flagName().MatchString(rest[1]) {
			value, rest = rest[1], rest[1:]
		}
		if strings.TrimSpace(value) == "" {
			return nil, fmt.Errorf("%s has no value; if it comes from a variable, that is empty or unset", name)
		}
		flags = append(flags, name+"="+value)
	}
	return slices.Concat(args[:depth], flags, []string{"--"}, operands), nil
}

var flagName = lazy.Regexp(`^--[a-z][a-z-]*(=|$)`)

// commandAt returns the command that the first words name, and their number.
func commandAt(app *cli.App, words []string) (command *cli.Command, depth int) {
	command = &cli.Command{Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}
	for ; depth < len(words) && command.Command(words[depth]) != nil; depth++ {
		command = command.Command(words[depth])
	}
	return command, depth
}

func takesValue(command *cli.Command, flag string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		_, isSwitch := f.(*cli.BoolFlag)
		return !isSwitch && slices.Contains(f.Names(), strings.TrimLeft(flag, "-"))
	})
}

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage + "; repeats", KeepSpace: true}
}

// operands returns the arguments of a command that runs no server, for which
// "--" only ends the flags.
func (in *invocation) operands(c *cli.Context) []string {
	return slices.Concat(c.Args().Slice(), in.command)
}

// duration returns a flag's positive duration, or 0 if it has none.
func duration(c *cli.Context, flag string) (time.Duration, error) {
	text := c.String(flag)
	if text == "" {
		return 0, nil
	}
	d, err := config.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, usage(c, "--%s: %q is not a positive duration, such as 30s, 15m, 12h or 90d", flag, text)
	}
	return d, nil
}
