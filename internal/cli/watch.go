package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/fleet/alert"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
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
  ssx watch --every 15m --metrics localhost:9464`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "once", Usage: "check once, and exit with the result"},
			&cli.StringFlag{Name: "every", Usage: "check every `DURATION`, until SIGTERM"},
			&cli.BoolFlag{Name: "test-alert", Usage: "only send a test alert to each channel"},
			&cli.StringFlag{Name: "state", Usage: "remember alerts in `DIR` (default: .ssx beside the project's file)"},
			&cli.StringFlag{Name: "shard", Usage: "check only part `I/N` of the servers, from 0"},
			&cli.StringFlag{Name: "metrics", Usage: "with --every, serve /metrics and /healthz at `ADDRESS`"},
		}, projectFlags(), reportFlags()),
		Action: in.watch,
	}
}

// A watching is one run of ssx watch.
type watching struct {
	*invocation
	c             *cli.Context
	shard, shards int
	project       *config.Project
	targets       []watch.Target
}

func (in *invocation) watch(c *cli.Context) error {
	every, err := duration(c, "every")
	if err != nil {
		return err
	}
	if modes := slices.DeleteFunc([]bool{c.Bool("once"), every > 0, c.Bool("test-alert")}, func(on bool) bool { return !on }); len(modes) != 1 {
		return usage(c, "give one of --once, --every DURATION and --test-alert")
	}
	if c.IsSet("metrics") && every == 0 {
		return usage(c, "--metrics is for --every")
	}
	if _, err := chosenFormat(c, formatNames()); err != nil {
		return err
	}
	if _, err := review.NewGate(c.StringSlice("fail-on"), c.StringSlice("ignore")); err != nil {
		return usage(c, "%v", err)
	}
	w := &watching{invocation: in, c: c}
	shard := cmp.Or(c.String("shard"), "0/1")
	if _, _ = fmt.Sscanf(shard, "%d/%d", &w.shard, &w.shards); w.shard < 0 || w.shard >= w.shards || shard != fmt.Sprint(w.shard, "/", w.shards) {
		return usage(c, "--shard takes I/N, with I from 0 to N-1")
	}
	ctx, stop := interruptible()
	defer stop()
	if c.Bool("test-alert") {
		return w.testAlerts(ctx)
	}
	if err := w.load(); err != nil {
		return err
	}
	if every > 0 {
		return w.serve(ctx, every)
	}
	results, trouble := w.round(ctx)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err := in.conclude(c, merged(results)); trouble == nil || !errors.Is(err, status(exitClean)) {
		return err
	}
	return status(exitCouldNot)
}

func (w *watching) load() error {
	p, targets, err := w.invocation.targets(w.c, w.operands(w.c))
	if err == nil {
		w.project, w.targets = p, slices.DeleteFunc(targets, func(t watch.Target) bool { return t.Shard(w.shards) != w.shard })
	}
	return err
}

// round reports trouble with alerts as it goes, and returns the first.
func (w *watching) round(ctx context.Context) (results []watch.Result, trouble error) {
	ledger, trouble := alert.Open(ctx, cmp.Or(w.c.String("state"), filepath.Join(w.project.Dir, ".ssx")), w.project)
	step, end := w.counter(len(w.targets))
	results = watch.Round(ctx, w.targets, w.c.Int("jobs"), ledger, step)
	ledger.Close()
	if end(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if trouble != nil {
		w.say("ssx: %v", trouble)
	}
	pending := 0
	for _, r := range results {
		if pending += r.Pending; r.Trouble != nil {
			trouble = cmp.Or(trouble, r.Trouble)
			w.say("ssx: %v", r.Trouble)
		}
	}
	if pending > 1 {
		w.say("ssx: %d alerts wait for the next run", pending)
	}
	return results, trouble
}

func merged(results []watch.Result) *review.Result {
	reports := make([]*review.Result, len(results))
	for i, r := range results {
		reports[i] = r.Report
	}
	return review.Merge(reports)
}

// serve prints a report whenever it differs from the last. A config that has
// become unreadable does not stop it: the last good one stays in force.
func (w *watching) serve(ctx context.Context, every time.Duration) error {
	metrics := new(watch.Metrics)
	if address := w.c.String("metrics"); address != "" {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		server := &http.Server{Handler: metrics, ReadHeaderTimeout: 10 * time.Second}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()
		w.say("Serving http://%s/metrics and /healthz", listener.Addr())
	}
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	var stale error
	for last := ""; ; {
		var longest time.Duration // even if every server takes all its time
		for _, t := range w.targets {
			longest = max(longest, t.Limit)
		}
		metrics.Expect(time.Now().Add(2*every + longest*time.Duration(2+len(w.targets)/min(w.c.Int("jobs"), 8))))
		results, trouble := w.round(ctx)
		if ctx.Err() != nil {
			return nil
		}
		metrics.Record(results, cmp.Or(stale, trouble))
		if text := w.render(w.c, merged(results)); text != last {
			if err := w.print(text); err != nil {
				return err
			}
			last = text
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if stale = w.load(); stale != nil {
			w.say("ssx: %v\nThe last good config stays in force.", stale)
		}
	}
}

func (w *watching) testAlerts(ctx context.Context) error {
	p, err := config.Load(w.c.String("config"))
	if err != nil {
		return err
	}
	if len(p.Channels) == 0 {
		return fmt.Errorf("%s has no alerts to test", w.c.String("config"))
	}
	exit := exitClean
	alert.Test(ctx, p, func(channel string, err error) {
		if err != nil {
			exit = exitCouldNot
			w.say("ssx: the test did not reach %v", err)
		} else {
			w.say("The test reached %s.", channel)
		}
	})
	return status(exit)
}
