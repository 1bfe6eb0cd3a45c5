package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/safetext"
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
	found, err := config.Find(filepath.Dir(path), c.Bool("user"))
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
		fmt.Fprintf(&listing, "%s (%s)\n", safetext.Line(f.Path), f.Client)
		for _, s := range f.Servers {
			fmt.Fprintf(&listing, "  %s: %s\n", safetext.Line(s.Name), safetext.Line(standing(s)))
		}
	}
	if err := in.print(safetext.Defuse(listing.String())); err != nil {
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

func standing(s *config.Server) string {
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
