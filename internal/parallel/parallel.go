// Package parallel spreads the work on a list over all processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns the result of the work on each item, in the order of the items.
// It starts a goroutine for each processor, since one for each item would cost as much as most work does.
func Map[Item, Result any](items []Item, work func(Item) Result) []Result {
	results := make([]Result, len(items))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return
				}
				results[i] = work(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
