package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/finding"
)

// A shell asks for candidates with the words so far, the current one if it is
// a flag, and this. It is urfave/cli's protocol, but that library would run a
// line that holds "--", and with it the server.
const completionFlag = "--generate-bash-completion"

var completionScripts = map[string]string{
	"bash": `_ssx() {
  local current=${COMP_WORDS[COMP_CWORD]} words=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
  [[ $current == -* ]] && words+=(-)
  COMPREPLY=($(compgen -W "$(ssx "${words[@]}" ` + completionFlag + `)" -- "$current"))
}
complete -o default -F _ssx ssx
`,
	"zsh": `#compdef ssx
_ssx() {
  local -a asked=("${(@)words[2,CURRENT-1]}") candidates
  [[ $words[CURRENT] == -* ]] && asked+=(-)
  candidates=(${(f)"$(ssx "${asked[@]}" ` + completionFlag + `)"})
  compadd -a candidates || _files
}
if [[ $funcstack[1] == _ssx ]]; then _ssx "$@"; else compdef _ssx ssx; fi
`,
	"fish": `function __ssx_candidates
    set -l words (commandline -opc)
    string match -q -- '-*' (commandline -ct); and set -a words -
    ssx $words[2..-1] ` + completionFlag + ` | string match -r '.+'
end
complete -c ssx -n '__ssx_candidates >/dev/null' -f -a '(__ssx_candidates)'
`,
}

func (in *invocation) completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's completion script",
		UsageText: "ssx completion bash|zsh|fish",
		Description: `Example:
  source <(ssx completion bash)    # in ~/.bashrc; the same for zsh, after compinit
  ssx completion fish | source     # in config.fish`,
		Action: func(c *cli.Context) error {
			script, ok := completionScripts[c.Args().First()]
			if !ok || c.NArg() != 1 {
				return usage(c, "name a shell: bash, zsh or fish")
			}
			return in.print(script)
		},
	}
}

// complete returns one candidate a line. With none, the shell offers files.
func complete(app *cli.App, words []string) string {
	// What follows "--" belongs to a server's command.
	if i := slices.Index(words, "--"); i >= 0 && i < len(words)-1 {
		return ""
	}
	command, depth := commandAt(app, words)
	last := ""
	if depth < len(words) {
		last = words[len(words)-1]
	}
	switch {
	case last == "--format":
		return asLines(formatsOf(command))
	case last == "--fail-on":
		return asLines(append(finding.Classes(), "any"))
	case last == "-":
		return asLines(flagNames(command))
	case command.Name == "rules":
		return asLines(finding.Rules())
	case command.Name == "completion":
		return asLines(slices.Sorted(maps.Keys(completionScripts)))
	case last == "":
		return asLines(subcommandNames(command))
	}
	return ""
}

// formatsOf returns the formats that a command offers, which formatFlag has listed in its usage.
func formatsOf(command *cli.Command) []string {
	for _, flag := range command.Flags {
		if format, ok := flag.(*cli.StringFlag); ok && format.Name == "format" {
			_, names, _ := strings.Cut(format.Usage, ": ")
			return strings.Split(names, ", ")
		}
	}
	return nil
}

func flagNames(command *cli.Command) []string {
	var names []string
	for _, flag := range command.Flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return append(names, "--help")
}

func subcommandNames(command *cli.Command) []string {
	var names []string
	for _, subcommand := range command.Subcommands {
		names = append(names, subcommand.Name)
	}
	return names
}

func asLines[T ~string](words []T) string {
	var text strings.Builder
	for _, word := range words {
		fmt.Fprintln(&text, word)
	}
	return text.String()
}
