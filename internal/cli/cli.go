// Package cli is the ssx command line.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/verify"
)

// Exit statuses.
const (
	exitClean    = 0
	exitCouldNot = 1
	exitFindings = 2
)

// A status ends a command that has already said why.
type status int

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// An invocation is one run of ssx.
type invocation struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	command        []string // what follows "--"; nil if there is no "--"
	saying         sync.Mutex
	stdinTaken     bool
}

// Run runs ssx with the arguments after its name, and returns the exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) (exit int) {
	in := &invocation{stdin: stdin, stdout: stdout, stderr: stderr}
	defer func() {
		if fault := recover(); fault != nil { // Go's own status for a panic would read as a finding
			in.say("ssx: %s", describeCrash(fault))
			exit = exitCouldNot
		}
	}()
	// A closed pipe then fails the write, and does not end ssx before its servers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := in.run(args)
	if s, ok := errors.AsType[status](err); ok {
		return int(s)
	}
	if err == nil {
		return exitClean
	}
	in.say("ssx: %v", err)
	if _, untrusted := errors.AsType[*verify.Error](err); untrusted {
		return exitFindings
	}
	return exitCouldNot
}

func describeCrash(fault any) string {
	return strings.ReplaceAll(fmt.Sprintf("internal error, please report it: %v\n%s", fault, debug.Stack()), "\t", "  ")
}

func (in *invocation) run(args []string) error {
	app := in.app()
	if last := len(args) - 1; last >= 0 && args[last] == completionFlag {
		return in.print(complete(app, args[:last]))
	}
	if i := slices.Index(args, "--"); i >= 0 {
		args, in.command = args[:i], args[i+1:]
	}
	args, err := flagsFirst(app, args)
	if err != nil {
		return err
	}
	var help strings.Builder // urfave/cli would not notice that writing it fails
	app.Writer = &help
	if err := app.Run(append([]string{"ssx"}, args...)); err != nil || help.Len() == 0 {
		return err
	}
	return in.print(help.String())
}

func (in *invocation) app() *cli.App {
	app := &cli.App{
		Name:      "ssx",
		Usage:     "sign what an MCP server offers, and see when it changes",
		UsageText: "ssx COMMAND [FLAGS] ARGUMENTS",
		Description: sourceHelp + `

Exit status: 0 if nothing fails, 2 if a finding does, 1 if ssx could not run.

Example:
  ssx scan --sign -o server.json -- npx -y some-mcp-server
  ssx verify server.json
  ssx diff server.json -- npx -y some-mcp-server`,
		Version: version(),
		Commands: []*cli.Command{
			in.scanCommand(), in.signCommand(), in.verifyCommand(), in.diffCommand(), in.showCommand(),
			in.checkCommand(), in.policyCommand(), in.catalogCommand(),
			in.initCommand(), in.pinCommand(), in.watchCommand(), in.loginCommand(), in.guardCommand(),
			in.keygenCommand(), in.trustCommand(), in.rulesCommand(), in.completionCommand(),
		},
		Action:                    noSuchCommand,
		ErrWriter:                 in.stderr,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		OnUsageError:              flagError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	app.Setup() // Later, it would put "ssx" before each full name once more.
	for _, c := range everyCommand(app.Name, app.Commands) {
		c.HideHelpCommand, c.OnUsageError = true, flagError
	}
	return app
}

// everyCommand lists commands and their subcommands, and gives each its full name.
func everyCommand(parent string, commands []*cli.Command) (all []*cli.Command) {
	for _, c := range commands {
		c.HelpName = parent + " " + c.Name
		all = append(append(all, c), everyCommand(c.HelpName, c.Subcommands)...)
	}
	return all
}

// releasedVersion is set by the linker in a release's build.
var releasedVersion string

// version falls back on what Go records: a tag or a commit, where it builds from a clone.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && releasedVersion == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return releasedVersion
}

func noSuchCommand(c *cli.Context) error {
	var names []string
	for _, command := range c.Command.Subcommands {
		names = append(names, command.Name)
	}
	if c.NArg() == 0 {
		return usage(c, "a command is missing: %s", strings.Join(names, ", "))
	}
	return usage(c, "there is no command %q; the commands are %s", shown(c.Args().First()), strings.Join(names, ", "))
}

func flagError(c *cli.Context, err error, _ bool) error {
	if takesValue(c.Command, "timeout") {
		return usage(c, "%v; a server's command and its flags go after --", err)
	}
	return usage(c, "%v", err)
}

func usage(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%s\nSee %s --help.", fmt.Sprintf(format, args...), c.Command.HelpName) //nolint:staticcheck,revive // the second line is a sentence
}
