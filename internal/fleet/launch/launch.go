// Package launch says how a server is started or reached. It expands a launch,
// gives it the digest that a pin holds, and describes it. It runs nothing.
package launch

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A Launch says how to start or reach a server. Its values may hold ${NAME} and
// ${NAME:-default}, ${<PATH} for the content of a file, and $${ for a literal ${.
type Launch struct {
	Command []string
	// MayBeLine is set if the first word of Command may be a whole command line.
	MayBeLine bool
	Dir       string
	Env       map[string]string
	EnvFile   string
	// WantsSandbox is set if the client would confine the command. It is no part of the digest.
	WantsSandbox bool

	URL     string
	Headers map[string]string
	OAuth   map[string]string // Its keys are issuer, client_id and client_secret.
	TLS     TLS

	// Workspace is the folder that relative paths start from.
	Workspace string
	// ProjectDir is the folder of ssx.yaml. A digest names the workspace from
	// there, so that it holds in another checkout.
	ProjectDir string
}

// Argv returns the unexpanded command, word by word. It splits a whole command
// line, but not the path of a program that has a space in it.
func (l Launch) Argv() []string {
	if !l.MayBeLine || len(l.Command) == 0 {
		return l.Command
	}
	program := l.expander().path(l.Command[0])
	if _, err := os.Stat(program); err == nil {
		return l.Command
	}
	return slices.Concat(SplitLine(l.Command[0]), l.Command[1:])
}

var (
	lineWord   = lazy.Regexp(`(?:"[^"]*"|'[^']*'|\$\{[^}]*\}|\S)+`)
	quotedPart = lazy.Regexp(`"([^"]*)"|'([^']*)'`)
)

// SplitLine splits a command line at the spaces outside quotes. A backslash is
// an ordinary character, because Windows paths are full of them.
func SplitLine(line string) []string {
	var words []string
	for _, word := range lineWord().FindAllString(line, -1) {
		words = append(words, quotedPart().ReplaceAllString(word, "$1$2"))
	}
	return words
}

// Expanded returns the launch with its variables filled in, and its paths absolute.
func (l Launch) Expanded() (Launch, error) {
	variables, err := l.Variables()
	x := l.expander()
	expanded := Launch{
		URL:     x.text(l.URL),
		Env:     x.values(variables),
		Headers: x.values(l.Headers),
		OAuth:   x.values(l.OAuth),
		TLS:     l.TLS.expanded(x),
		Command: x.words(l.Argv()),
		Dir:     x.path(l.Dir),
	}
	// Some clients find a program below the user's home, as a shell does.
	if len(expanded.Command) > 0 && strings.HasPrefix(expanded.Command[0], "~/") {
		expanded.Command[0] = Resolve("", expanded.Command[0])
	}
	return expanded, cmp.Or(err, x.err)
}

// WorkingDir returns the absolute folder in which the command runs.
func (l Launch) WorkingDir() (string, error) {
	x := l.expander()
	dir := x.path(l.Dir)
	return dir, x.err
}

// Folder says where the command runs, for a person to read.
func (l Launch) Folder() string {
	if l.Dir == "" {
		return Portable(l.ProjectDir, l.Workspace)
	}
	return l.Dir
}
