// Package cli is the ssx command line. It parses flags and prints, and decides nothing.
//
// Each command has a file of its name, which declares its flags and calls the package that does the work.
// The other files hold what commands share: arguments, sources, files, the terminal, reports and errors.
package cli

import (
	"cmp"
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
)

// An invocation is one run of ssx.
type invocation struct {
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	// command is what follows "--". It is nil if there is no "--".
	command []string

	stderrMu   sync.Mutex
	stdinTaken bool
	// pipes holds the content of the settings that can be read only once, by path.
	pipes sync.Map
}

// Run runs ssx with the arguments after its name, and returns the exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) (exit int) {
	in := &invocation{stdin: stdin, stdout: stdout, stderr: stderr}
	// Go's own status for a panic would read as a finding.
	defer func() {
		if fault := recover(); fault != nil {
			stack := strings.ReplaceAll(string(debug.Stack()), "\t", "  ")
			in.say("ssx: internal error, please report it: %v\n%s", fault, stack)
			exit = int(exitCouldNot)
		}
	}()
	// With this, a closed pipe fails the write. It would otherwise end ssx before its servers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return int(in.explain(in.run(args)))
}

func (in *invocation) run(args []string) error {
	app := in.app()
	if last := len(args) - 1; last >= 0 && args[last] == completionFlag {
		return in.print(complete(app, args[:last]))
	}
	if i := slices.Index(args, "--"); i >= 0 {
		in.command = args[i+1:]
		args = args[:i]
	}
	args, err := flagsFirst(app, args)
	if err != nil {
		return err
	}
	// Help is collected first, because urfave/cli would not notice that writing it fails.
	var help strings.Builder
	app.Writer = &help
	if err := app.Run(append([]string{"ssx"}, args...)); err != nil {
		return err
	}
	if help.Len() == 0 {
		return nil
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
			in.scanCommand(), in.signCommand(), in.attestCommand(), in.verifyCommand(), in.diffCommand(), in.showCommand(),
			in.checkCommand(), in.policyCommand(), in.catalogCommand(),
			in.initCommand(), in.pinCommand(), in.protectCommand(), in.watchCommand(), in.statusCommand(), in.logCommand(),
			in.loginCommand(), in.guardCommand(),
			in.keygenCommand(), in.trustCommand(), in.rulesCommand(), in.completionCommand(),
		},
		Action:                    noSuchCommand,
		ErrWriter:                 in.stderr,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		OnUsageError:              flagError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	// If Setup ran after the loop, it would put "ssx" before each full name once more.
	app.Setup()
	for _, command := range everyCommand(app.Name, app.Commands) {
		command.HideHelpCommand = true
		command.OnUsageError = flagError
	}
	return app
}

// everyCommand lists commands and their subcommands, and gives each its full name.
func everyCommand(parent string, commands []*cli.Command) []*cli.Command {
	var all []*cli.Command
	for _, command := range commands {
		command.HelpName = parent + " " + command.Name
		all = append(all, command)
		all = append(all, everyCommand(command.HelpName, command.Subcommands)...)
	}
	return all
}

// releasedVersion is set by the linker in a release's build.
var releasedVersion string

// version falls back on what Go records, which is a tag or a commit where it builds from a clone.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if releasedVersion != "" || !ok {
		return releasedVersion
	}
	return cmp.Or(info.Main.Version, "(devel)")
}

func noSuchCommand(c *cli.Context) error {
	known := strings.Join(subcommandNames(c.Command), ", ")
	if c.NArg() == 0 {
		return usage(c, "a command is missing: %s", known)
	}
	return usage(c, "there is no command %q; the commands are %s", quotable(c.Args().First()), known)
}

func flagError(c *cli.Context, err error, _ bool) error {
	runsServers := takesValue(c.Command, "env")
	if runsServers {
		return usage(c, "%v; a server's command and its flags go after --", err)
	}
	return usage(c, "%v", err)
}

// usage returns the error for a wrong command line.
func usage(c *cli.Context, format string, args ...any) error {
	problem := fmt.Sprintf(format, args...)
	return fmt.Errorf("%s\nSee %s --help.", problem, c.Command.HelpName) //nolint:staticcheck,revive // It ends in a sentence.
}
