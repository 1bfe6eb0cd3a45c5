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

// flagsFirst moves flags ahead of the arguments, behind which urfave/cli would take them for more arguments.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	command, depth := commandAt(app, args)
	name := slices.Clone(args[:depth])
	rest := args[depth:]
	if depth == 0 || len(command.Subcommands) > 0 {
		// The next word is an unknown command, and what follows it would only obscure that.
		if len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
			return args[:depth+1], nil
		}
		return args, nil
	}

	var flags, operands []string
	for len(rest) > 0 {
		word := rest[0]
		rest = rest[1:]
		flag, value, hasValue := strings.Cut(word, "=")
		switch {
		case word == "-" || !strings.HasPrefix(word, "-"):
			operands = append(operands, word)
			continue
		case flag == "-h" || flag == "--help" || flag == "-help":
			return append(name, "--help"), nil
		case !takesValue(command, flag):
			flags = append(flags, word)
			continue
		}
		// An unquoted, unset variable leaves the next flag where the value should be.
		if !hasValue && len(rest) > 0 && !longFlag().MatchString(rest[0]) {
			value = rest[0]
			rest = rest[1:]
		}
		// An empty value is usually an unset variable, which would turn a check off.
		if strings.TrimSpace(value) == "" {
			return nil, fmt.Errorf("%s has no value; if it comes from a variable, that is empty or unset", flag)
		}
		flags = append(flags, flag+"="+value)
	}
	return slices.Concat(name, flags, []string{"--"}, operands), nil
}

var longFlag = lazy.Regexp(`^--[a-z][a-z-]*(=|$)`)

// commandAt returns the command that the first words name, and how many words that takes.
func commandAt(app *cli.App, words []string) (command *cli.Command, depth int) {
	command = &cli.Command{Subcommands: app.Commands, Flags: []cli.Flag{cli.VersionFlag}}
	for _, word := range words {
		subcommand := command.Command(word)
		if subcommand == nil {
			break
		}
		command = subcommand
		depth++
	}
	return command, depth
}

func takesValue(command *cli.Command, flag string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		_, isSwitch := f.(*cli.BoolFlag)
		return !isSwitch && slices.Contains(f.Names(), strings.TrimLeft(flag, "-"))
	})
}

// listFlag is a flag that may be given several times.
func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage + "; repeats", KeepSpace: true}
}

// operands returns the arguments of a command that runs no server, for which "--" only ends the flags.
func (in *invocation) operands(c *cli.Context) []string {
	return slices.Concat(c.Args().Slice(), in.command)
}

// anySet reports whether one of the flags was given.
func anySet(c *cli.Context, flags ...string) bool {
	return slices.ContainsFunc(flags, c.IsSet)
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
