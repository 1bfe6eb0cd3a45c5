// Package parallel spreads work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns f of each item, in the items' order.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	return MapN(runtime.GOMAXPROCS(0), items, f)
}

// MapN is [Map] with at most so many calls at once.
func MapN[In, Out any](limit int, items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(limit, len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = f(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
