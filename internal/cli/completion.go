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
	command, depth := commandAt(app, words)
	last := ""
	if depth < len(words) {
		last = words[len(words)-1]
	}
	var out strings.Builder
	switch {
	case slices.Contains(words[:max(len(words)-1, 0)], "--"):
	case last == "--format":
		if i := slices.IndexFunc(command.Flags, func(f cli.Flag) bool { return f.Names()[0] == "format" }); i >= 0 {
			_, names, _ := strings.Cut(command.Flags[i].(*cli.StringFlag).Usage, ": ")
			lines(&out, strings.Split(names, ", ")...)
		}
	case last == "--fail-on":
		lines(&out, append(finding.Classes(), "any")...)
	case last == "-":
		for _, flag := range append(command.Flags, cli.HelpFlag) {
			lines(&out, "--"+flag.Names()[0])
		}
	case command.Name == "rules":
		lines(&out, finding.Rules()...)
	case command.Name == "completion":
		lines(&out, slices.Sorted(maps.Keys(completionScripts))...)
	case last == "":
		for _, sub := range command.Subcommands {
			lines(&out, sub.Name)
		}
	}
	return out.String()
}

func lines[T ~string](out *strings.Builder, words ...T) {
	for _, word := range words {
		fmt.Fprintln(out, word)
	}
}
