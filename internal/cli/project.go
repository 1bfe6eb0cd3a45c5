package cli

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
)

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Value: config.DefaultFile, Usage: "the project's `FILE`"}
}

func stateFlag() cli.Flag {
	return &cli.StringFlag{Name: "state", Usage: "watch keeps its state in `DIR` (default: .ssx beside the project's file)"}
}

func projectTrustFlag() cli.Flag {
	return listFlag("trust", "accept signatures by this `KEY`, or by those in this file\n"+
		"(default: $SSX_TRUST, else trust in ssx.yaml, else your own list)")
}

// namesServers reports whether the arguments of a command that also takes a SOURCE are about a project.
// A file wins over a server of the same name, unless the project's file was named.
func (in *invocation) namesServers(c *cli.Context) bool {
	first := c.Args().First()
	switch {
	case in.command != nil, first == "-", urlScheme().MatchString(first), strings.HasPrefix(first, "npm:"):
		return false
	case c.IsSet("config"):
		return true
	case isFile(first):
		return false
	}
	project, err := config.Load(c.String("config"))
	if err != nil {
		// A broken project is worth telling of only where the argument is not plainly a file's name.
		return !errors.Is(err, config.ErrNoProject) && filepath.Ext(first) == ""
	}
	return c.NArg() == 0 || slices.ContainsFunc(project.Servers, func(s *config.Server) bool { return s.Name == first })
}

// projectFlags are those of the commands that scan a project's servers.
func projectFlags() []cli.Flag {
	return []cli.Flag{
		configFlag(),
		projectTrustFlag(),
		thresholdFlag(),
		policyFlag(),
		&cli.StringFlag{Name: "timeout", Usage: "give each scan this `DURATION`, whatever ssx.yaml says (default: 60s)"},
		&cli.IntFlag{Name: "jobs", Value: 64, Usage: "scan up to `N` servers at once (default: 64, and fewer commands)"},
	}
}

// loadFleet reads the project, for a command that runs none of its servers.
func (in *invocation) loadFleet(c *cli.Context, names []string) (*fleet.Fleet, error) {
	options, err := in.fleetOptions(c, names)
	if err != nil {
		return nil, err
	}
	return fleet.Load(options)
}

// fleetOptions reads the flags that override a project's file.
func (in *invocation) fleetOptions(c *cli.Context, names []string) (fleet.Options, error) {
	if c.IsSet("jobs") && c.Int("jobs") < 1 {
		return fleet.Options{}, usage(c, "--jobs must be at least 1")
	}
	if _, err := chosenGate(c); err != nil {
		return fleet.Options{}, err
	}
	timeout, err := duration(c, "timeout")
	if err != nil {
		return fleet.Options{}, err
	}
	threshold, err := chosenThreshold(c)
	if err != nil {
		return fleet.Options{}, err
	}
	options := fleet.Options{
		Threshold:  threshold,
		StateDir:   c.String("state"),
		ConfigFile: c.String("config"),
		Names:      names,
		Trust:      c.StringSlice("trust"),
		Policy:     c.StringSlice("policy"),
		FailOn:     c.StringSlice("fail-on"),
		Ignore:     c.StringSlice("ignore"),
		Jobs:       c.Int("jobs"),
		Read:       in.readSetting,
		Warn:       in.warn,
		Progress:   in.counter(),
	}
	// The flag's default is not meant to beat the project's file.
	if c.IsSet("timeout") {
		options.Timeout = timeout
	}
	return options, nil
}
