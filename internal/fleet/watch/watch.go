// Package watch checks a project's servers against their pinned manifests, once
// or as a service, and has package alert tell of each change. It never changes a manifest.
package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/alert"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/status"
	"github.com/ssx-mcp/ssx/internal/review"
)

// Options say what to watch, and where to tell of the run's own trouble.
type Options struct {
	fleet.Options
	// Shard is the part of the servers to check, from 0 to Shards-1.
	Shard  int
	Shards int
	// Advice tells the reader of an alert what to do next.
	Advice alert.Advice

	// Say tells of trouble that does not stop the run.
	Say func(message string)
	// OnCheck, if it is set, is told of each check. It is called for many servers at once.
	OnCheck func(server string, record status.Record, result *review.Result)
}

// Includes reports whether a server is in the shard.
func (o Options) Includes(server *config.Server) bool {
	return server.Shard(o.Shards) == o.Shard
}

// A Watcher checks the servers of one project.
type Watcher struct {
	options Options
	fleet   *fleet.Fleet
	// ledger is open during a round, and after one that left a slow channel at work.
	ledger *alert.Ledger
	// alertErr is what the last round gave as its [Round.AlertErr].
	alertErr error
}

// A Round is the outcome of checking each server once.
type Round struct {
	Result *review.Result
	// AlertErr is the first failure to send or save an alert. It has been told already.
	AlertErr error

	servers []checked
}

// A checked is what a round found out about one server.
type checked struct {
	name    string
	result  *review.Result
	took    time.Duration
	pending int // So many alerts have yet to be delivered.
}

// New reads the project. It runs nothing yet.
func New(options Options) (*Watcher, error) {
	w := &Watcher{options: options}
	if err := w.load(); err != nil {
		return nil, err
	}
	return w, nil
}

// load reads the project again. If that fails, the earlier one stays.
func (w *Watcher) load() error {
	loaded, err := fleet.Load(w.options.Options)
	if err != nil {
		return err
	}
	loaded.Servers = slices.DeleteFunc(loaded.Servers, func(server *fleet.Server) bool {
		return !w.options.Includes(server.Server)
	})
	for _, server := range loaded.Servers {
		for _, warning := range clientWarnings(server) {
			w.options.Warn(warning)
		}
	}
	// Otherwise nobody would learn of this before the first alert is due.
	for _, channel := range loaded.Project.Channels {
		if _, err := loaded.Project.Expand(channel.Target); err != nil {
			w.options.Warn(fmt.Sprintf("the %s at %s can get no alert: %v", channel.Kind, channel.Place, err))
		}
	}
	w.fleet = loaded
	return nil
}

// Once checks each server, and sends each alert as soon as it is due.
// It fails only if the context ends.
func (w *Watcher) Once(ctx context.Context) (Round, error) {
	defer w.closeLedger()
	servers := w.checkAll(ctx)
	return w.finish(ctx, servers, nil)
}

// checkAll checks each server, records the outcome and starts its alerts. It waits for none of those.
func (w *Watcher) checkAll(ctx context.Context) []checked {
	if w.ledger == nil {
		w.ledger = alert.Open(ctx, w.fleet.StateDir(), w.fleet.Project, w.options.Advice)
	}
	recorder := status.StartRecording(w.fleet.StateDir())
	servers := make([]checked, len(w.fleet.Servers))
	w.fleet.Each(w.fleet.Servers, func(i int, server *fleet.Server) {
		servers[i] = w.checkAndAlert(ctx, server, recorder)
	})
	if err := recorder.Stop(); err != nil {
		w.options.Warn("ssx status will not know of this round: " + err.Error())
	}
	return servers
}

func (w *Watcher) checkAndAlert(ctx context.Context, server *fleet.Server, recorder *status.Recorder) checked {
	if ctx.Err() != nil {
		return checked{}
	}
	start := time.Now()
	result := check(ctx, server)
	took := time.Since(start)
	// A scan that ssx itself cut short says nothing about the server.
	if ctx.Err() != nil {
		return checked{}
	}
	record := status.NewRecord(result, start)
	recorder.Add(server.Name, record)
	if w.options.OnCheck != nil {
		w.options.OnCheck(server.Name, record, result)
	}
	w.ledger.Notify(ctx, server.Name, result)
	return checked{name: server.Name, result: result, took: took}
}

// finish waits for the alerts, at most until the deadline, and sums up the round.
// It fails only if the context ends.
func (w *Watcher) finish(ctx context.Context, servers []checked, deadline <-chan time.Time) (Round, error) {
	outcome := w.ledger.Wait(deadline)
	if err := ctx.Err(); err != nil {
		return Round{}, err
	}
	for _, message := range outcome.Messages {
		w.options.Say(message)
	}
	if outcome.Done {
		w.closeLedger()
		w.alertErr = outcome.Err
	} else {
		// A channel that failed before has yet to show that it works.
		w.alertErr = cmp.Or(outcome.Err, w.alertErr)
	}

	results := make([]*review.Result, len(servers))
	for i, server := range servers {
		results[i] = server.result
		servers[i].pending = outcome.Pending[server.name]
	}
	result := review.Merge(results)
	w.fleet.RememberPins(result)
	// One job is enough to tell of the project as a whole.
	if w.options.Shard == 0 {
		w.fleet.AddUnwatched(result)
	}
	return Round{Result: result, AlertErr: w.alertErr, servers: servers}, nil
}

func (w *Watcher) closeLedger() {
	if w.ledger != nil {
		w.ledger.Close()
		w.ledger = nil
	}
}
