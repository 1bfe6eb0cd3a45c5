// Package watch checks a project's servers against their pinned manifests.
package watch

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet/alert"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/internal/review"
)

// Each calls f for every target, with so many URLs at once. Commands have a
// smaller pool of their own: they compete for this machine.
func Each[T any](targets []Target, jobs int, f func(Target) T) []T {
	isURL := func(t Target) bool { return t.URL != "" }
	pools := parallel.MapN(2, []bool{true, false}, func(urls bool) []T {
		limit := jobs
		if !urls {
			limit = min(jobs, max(8, 2*runtime.GOMAXPROCS(0)))
		}
		return parallel.MapN(limit, slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return isURL(t) != urls }), f)
	})
	urls, commands := pools[0], pools[1]
	results := make([]T, len(targets))
	for i, t := range targets {
		if isURL(t) {
			results[i], urls = urls[0], urls[1:]
		} else {
			results[i], commands = commands[0], commands[1:]
		}
	}
	return results
}

// A Result is what one round found out about one server.
type Result struct {
	Name    string
	Report  *review.Result
	Took    time.Duration
	Pending int   // alerts that wait for the next round
	Trouble error // in sending or saving them
}

// Round checks the targets, and sends each alert as soon as it is due.
func Round(ctx context.Context, targets []Target, jobs int, ledger *alert.Ledger, done func()) []Result {
	return Each(targets, jobs, func(t Target) Result {
		defer done()
		result, start := Result{Name: t.Name}, time.Now()
		if ctx.Err() == nil {
			result.Report = t.check(ctx)
		}
		if result.Took = time.Since(start); ctx.Err() == nil { // a scan that ssx cut short says nothing of the server
			result.Pending, result.Trouble = ledger.Notify(ctx, t.Name, result.Report)
		}
		return result
	})
}
