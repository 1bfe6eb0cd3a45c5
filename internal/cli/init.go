package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

func (in *invocation) initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "find the MCP servers that your clients use, and write ssx.yaml",
		UsageText: "ssx init [--user] [--update]",
		Description: `It runs nothing, copies no secret and never overwrites.
With --update, it adds to ssx.yaml the client configs that have appeared since.

Example:
  ssx init --user`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "user", Usage: "also read your own client configs, beside this folder's"},
			&cli.BoolFlag{Name: "update", Usage: "add new client configs to an ssx.yaml that exists, and keep the rest of it"},
			configFlag(),
		},
		Action: in.init,
	}
}

func (in *invocation) init(c *cli.Context) error {
	if len(in.operands(c)) > 0 {
		return usage(c, "init takes no arguments")
	}
	path := c.String("config")
	if c.Bool("update") && isFile(path) {
		return in.updateImports(path, c.Bool("user"))
	}
	found, unreadable := config.Find(filepath.Dir(path), c.Bool("user"))
	if len(found) == 0 && len(unreadable) > 0 {
		return errors.Join(unreadable...)
	}
	in.warnOfUnreadable(unreadable, path)
	if len(found) == 0 && !c.Bool("user") {
		return errors.New("no client config in this folder has a server; ssx init --user also reads your own")
	}
	if err := in.print(listServers(found)); err != nil {
		return err
	}
	if err := config.Create(path, found); err != nil {
		return err
	}
	in.say("Wrote %s. Next, ssx pin shows what these servers offer, and signs it.", path)
	return nil
}

func (in *invocation) updateImports(path string, includeUser bool) error {
	project, err := config.Load(path)
	if err != nil {
		return err
	}
	found, unreadable := project.NotImported(includeUser)
	in.warnOfUnreadable(unreadable, path)
	if len(found) == 0 {
		in.say("There is no client config to add to %s.", path)
		return nil
	}
	file, err := project.WithImports(found)
	if err != nil {
		return err
	}
	if err := in.print(listServers(found)); err != nil {
		return err
	}
	if err := file.Write(); err != nil {
		return err
	}
	in.say("Added these to %s. Next, ssx pin shows what their servers offer, and signs it.", path)
	return nil
}

func (in *invocation) warnOfUnreadable(unreadable []error, path string) {
	for _, err := range unreadable {
		in.warn(fmt.Sprintf("%v. That file is left out: if it has servers, mend it and add it to import in %s", err, path))
	}
}

func listServers(found []config.Found) string {
	var text strings.Builder
	for _, file := range found {
		fmt.Fprintf(&text, "%s (%s)\n", safetext.Line(file.Path), file.Client)
		for _, server := range file.Servers {
			fmt.Fprintf(&text, "  %s: %s\n", safetext.Line(server.Name), safetext.Line(server.Summary()))
			if word := server.FloatingPackage(); word != "" && !server.Disabled {
				fmt.Fprintf(&text, "    %s is a floating version: any start may run a new release\n", safetext.Line(word))
			}
		}
	}
	return safetext.Defuse(text.String())
}
