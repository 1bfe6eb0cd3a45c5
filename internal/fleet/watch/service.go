package watch

import (
	"cmp"
	"context"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
)

// Serve runs a round at every interval, and hands each result to report. It returns
// nil when the context ends, and stops earlier only if report fails.
//
// The project is read again for each round. If it has become unreadable, the last good one stays in force.
func (w *Watcher) Serve(ctx context.Context, every time.Duration, metrics *Metrics, report func(*review.Result) error) error {
	defer w.closeLedger()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // It ends the deliveries, for which closing the ledger waits.
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	var configErr error
	for {
		metrics.expect(time.Now().Add(2*every + w.longestRound()))
		round, err := w.roundWithin(ctx, every)
		if err != nil {
			return nil // The end of the context is how a service is stopped.
		}
		metrics.record(round.servers, cmp.Or(configErr, round.AlertErr))
		if err := report(round.Result); err != nil {
			return err
		}

		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		configErr = w.load()
		if configErr != nil {
			w.options.Say(configErr.Error() + "\nThe last good config stays in force.")
			// A broken config must not hide a revocation.
			if err := w.fleet.RefreshTrust(); err != nil {
				w.options.Say("no key of that list is trusted until this is mended: " + err.Error())
			}
		}
	}
}

// roundWithin waits for alerts only until the next round is due. A slow channel
// goes on beside that round, so that it delays no scan and no other channel.
func (w *Watcher) roundWithin(ctx context.Context, interval time.Duration) (Round, error) {
	const leastWait = time.Second
	nextRound := time.Now().Add(interval)
	servers := w.checkAll(ctx)
	return w.finish(ctx, servers, time.After(max(time.Until(nextRound), leastWait)))
}

// longestRound returns how long a round takes if every server uses up its timeout.
func (w *Watcher) longestRound() time.Duration {
	var longestScan time.Duration
	for _, server := range w.fleet.Servers {
		longestScan = max(longestScan, server.ScanTimeout)
	}
	// The two spare turns are for a last batch that is not full, and for alerts.
	turns := 2 + len(w.fleet.Servers)/w.fleet.CommandJobs()
	return longestScan * time.Duration(turns)
}
