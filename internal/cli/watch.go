package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/alert"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/page"
	fleetstatus "github.com/ssx-mcp/ssx/internal/fleet/status"
	"github.com/ssx-mcp/ssx/internal/fleet/watch"
	"github.com/ssx-mcp/ssx/internal/review"
)

func (in *invocation) watchCommand() *cli.Command {
	return &cli.Command{
		Name:      "watch",
		Usage:     "check a project's servers against their manifests, and send alerts",
		UsageText: "ssx watch --once|--every DURATION|--test-alert [NAME...]",
		Description: `It runs no server that is not pinned, and never changes a manifest.

Example:
  ssx watch --once
  ssx watch --every 15m --metrics localhost:9464
  ssx watch --every 15m --serve localhost:8080`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "once", Usage: "check once, and exit with the result"},
			&cli.StringFlag{Name: "every", Usage: "check every `DURATION`, until SIGTERM"},
			&cli.BoolFlag{Name: "test-alert", Usage: "only send a test alert to each channel"},
			stateFlag(),
			&cli.StringFlag{Name: "shard", Usage: "check only part `I/N` of the servers, from 0"},
			&cli.StringFlag{Name: "metrics", Usage: "with --every, serve /metrics and /healthz at `ADDRESS`"},
			&cli.StringFlag{Name: "serve", Usage: "with --every, serve a read-only status page, with no sign-in, at `ADDRESS`"},
		}, projectFlags(), reportFlags()),
		Action: in.watch,
	}
}

func (in *invocation) watch(c *cli.Context) error {
	options, err := in.watchOptions(c)
	if err != nil {
		return err
	}
	every, err := duration(c, "every")
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	if c.Bool("test-alert") {
		return in.testAlerts(ctx, options.ConfigFile)
	}
	var statusPage *page.Page
	if c.IsSet("serve") {
		statusPage = page.New(fleetstatus.Options{Options: options.Options, Includes: options.Includes})
		options.OnCheck = statusPage.Add
	}
	watcher, err := watch.New(options)
	if err != nil {
		return err
	}
	if c.Bool("once") {
		return in.watchOnce(ctx, c, watcher)
	}
	if statusPage != nil {
		stopServing, err := in.servePage(statusPage, c.String("serve"))
		if err != nil {
			return err
		}
		defer stopServing()
	}
	return in.watchEvery(ctx, c, watcher, every)
}

func (in *invocation) servePage(statusPage *page.Page, address string) (stop func(), err error) {
	actual, stop, err := statusPage.Listen(address)
	if err != nil {
		return nil, fmt.Errorf("--serve: %w", err)
	}
	in.say("Serving the status page at http://%s/", actual)
	if !actual.IP.IsLoopback() {
		in.warn("the page has no sign-in, so anyone who can reach this address can read it; put a proxy in front")
	}
	return stop, nil
}

func (in *invocation) watchOptions(c *cli.Context) (watch.Options, error) {
	modes := 0
	for _, isChosen := range []bool{c.Bool("once"), c.IsSet("every"), c.Bool("test-alert")} {
		if isChosen {
			modes++
		}
	}
	if modes != 1 {
		return watch.Options{}, usage(c, "give one of --once, --every DURATION and --test-alert")
	}
	for _, flag := range []string{"metrics", "serve"} {
		if c.IsSet(flag) && !c.IsSet("every") {
			return watch.Options{}, usage(c, "--%s is for --every", flag)
		}
	}
	if err := checkReportFlags(c); err != nil {
		return watch.Options{}, err
	}
	shard, shards, ok := parseShard(cmp.Or(c.String("shard"), "0/1"))
	if !ok {
		return watch.Options{}, usage(c, "--shard takes I/N, with I from 0 to N-1")
	}
	project, err := in.fleetOptions(c, in.operands(c))
	if err != nil {
		return watch.Options{}, err
	}
	return watch.Options{
		Options: project,
		Shard:   shard,
		Shards:  shards,
		Advice:  alert.Advice{Recheck: "ssx watch --once", Report: reportAdvice},
		Say:     func(message string) { in.say("ssx: %s", message) },
	}, nil
}

func parseShard(text string) (shard, shards int, ok bool) {
	first, second, _ := strings.Cut(text, "/")
	shard, firstErr := strconv.Atoi(first)
	shards, secondErr := strconv.Atoi(second)
	return shard, shards, firstErr == nil && secondErr == nil && 0 <= shard && shard < shards
}

func (in *invocation) watchOnce(ctx context.Context, c *cli.Context, watcher *watch.Watcher) error {
	round, err := watcher.Once(ctx)
	if err != nil {
		return errInterrupted
	}
	for _, warning := range idleWaivers(round.Result) {
		in.warn(warning)
	}
	filesErr := writeReportFiles(c, round.Result)
	if err := cmp.Or(in.print(in.render(c, round.Result)), filesErr); err != nil {
		return err
	}
	if round.AlertErr != nil {
		return max(exitCouldNot, statusOf(round.Result))
	}
	return statusOf(round.Result)
}

// watchEvery prints a report whenever it differs from the one before.
func (in *invocation) watchEvery(ctx context.Context, c *cli.Context, watcher *watch.Watcher, every time.Duration) error {
	var metrics watch.Metrics
	if c.IsSet("metrics") {
		address, stop, err := metrics.Listen(c.String("metrics"))
		if err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		defer stop()
		in.say("Serving http://%s/metrics and /healthz", address)
	}
	var last string
	warned := map[string]bool{}
	return watcher.Serve(ctx, every, &metrics, func(result *review.Result) error {
		for _, warning := range idleWaivers(result) {
			if !warned[warning] {
				in.warn(warning)
			}
			warned[warning] = true
		}
		// A full disk must not end the service, whose alerts matter more than its files.
		if err := writeReportFiles(c, result); err != nil {
			in.say("ssx: %v", err)
		}
		text := in.render(c, result)
		if text == last {
			return nil
		}
		last = text
		return in.print(text)
	})
}

func (in *invocation) testAlerts(ctx context.Context, configFile string) error {
	project, err := config.Load(configFile)
	if err != nil {
		return err
	}
	if len(project.Channels) == 0 {
		return fmt.Errorf("%s has no alerts to test", configFile)
	}
	exit := exitClean
	alert.Test(ctx, project, func(channel string, err error) {
		if err != nil {
			exit = exitCouldNot
			in.say("ssx: the test did not reach %v", err)
			return
		}
		in.say("The test reached %s.", channel)
	})
	return exit
}
