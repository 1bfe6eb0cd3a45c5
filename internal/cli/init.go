package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/plain"
	"github.com/ssx-mcp/ssx/internal/project"
	"github.com/ssx-mcp/ssx/internal/wire"
)

func (in *invocation) initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "find the MCP servers that your clients use, and write ssx.yaml",
		UsageText: "ssx init [--user]",
		Description: `It runs nothing, copies no secret and never overwrites.

Example:
  ssx init --user`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "user", Usage: "also read your own client configs, beside this folder's"}, configFlag()},
		Action: in.init,
	}
}

const projectTemplate = `# Client configs, which are read again on every run.
%s
# Servers of your own. One of these wins over an imported one of the same name.
# servers:
#   tickets: {url: "https://mcp.example.com/mcp", headers: {Authorization: "Bearer ${TOKEN}"}}

# Where ssx watch sends alerts.
# alerts:
#   - slack: ${SLACK_WEBHOOK_URL}
`

func (in *invocation) init(c *cli.Context) error {
	if len(in.operands(c)) > 0 {
		return usage(c, "init takes no arguments")
	}
	path := c.String("config")
	found, err := project.Find(filepath.Dir(path), c.Bool("user"))
	switch {
	case err != nil:
		return err
	case found == nil && !c.Bool("user"):
		return errors.New("no client config in this folder has a server; ssx init --user also reads your own")
	case found == nil:
		return errors.New("no client config has a server; write ssx.yaml by hand, with servers: {NAME: {command: [PROGRAM, ARG]}}")
	}
	var listing strings.Builder
	var imports []any
	for _, f := range found {
		imports = append(imports, f.Path)
		fmt.Fprintf(&listing, "%s (%s)\n", plain.Line(f.Path), f.Client)
		for _, s := range f.Servers {
			fmt.Fprintf(&listing, "  %s: %s\n", plain.Line(s.Name), plain.Line(standing(s)))
		}
	}
	if err := in.print(plain.Defuse(listing.String())); err != nil {
		return err
	}
	list := document.YAML("import", imports)
	if err := atomicfile.Create(path, fmt.Appendf(nil, projectTemplate, list), 0o644); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is left as it is. To use all of these, it needs:\n%s", path, strings.TrimSpace(list))
	} else if err != nil {
		return err
	}
	in.say("Wrote %s. Next, ssx pin shows what these servers offer, and signs it.", path)
	return nil
}

func standing(s *project.Server) string {
	switch {
	case s.Disabled:
		return "skipped, because it is disabled"
	case s.Problem != "":
		return "skipped (" + s.Place + "), because " + s.Problem
	case s.URL != "":
		return shownURL(s.URL)
	}
	return shownCommand(s.Argv())
}

func shownURL(template string) string {
	if variable, _, _ := strings.Cut(template, "}"); strings.HasPrefix(template, "${") {
		name, _, _ := strings.Cut(variable, ":-")
		return "the URL in " + name + "}"
	}
	if origin := wire.Origin(template); strings.Contains(origin, "://") {
		return origin
	}
	origin := urlOrigin().FindStringSubmatch(template)
	return origin[1] + origin[2]
}

var (
	urlOrigin  = lazy.Regexp(`^(\w+://)?(?:[^/?#]*@)?([^/?#]*)`)
	codeURL    = lazy.Regexp(`^(\w+\+\w+://)(?:[^/]*@)?(.*)`)
	keyedValue = lazy.Regexp(`^([\w-]+)([=:] ?)(.+)$`)
)

// shownCommand hides what looks like a secret, and no more: a person has to see what will run.
func shownCommand(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		m := keyedValue().FindStringSubmatch(word)
		switch {
		case strings.Contains(word, "${") && !strings.Contains(word, ":-"):
		case i > 0 && strings.HasPrefix(command[i-1], "--") && wire.IsCredential(command[i-1]) && !strings.ContainsAny(word, " ;|&"):
			word = "…"
		case m != nil && wire.IsCredential(m[1]) && !strings.ContainsAny(m[3], ";|&$`"):
			word = m[1] + m[2] + "…"
		case strings.Contains(word, "://") && !strings.Contains(word, " ") && urlOrigin().FindStringSubmatch(word)[1] != "":
			word = shownURL(word) + "/…"
		case codeURL().MatchString(word): // its path says which code runs
			word = codeURL().ReplaceAllString(word, "$1$2")
		}
		if words[i] = word; strings.ContainsAny(word, " \t\"'") || word == "" {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}
