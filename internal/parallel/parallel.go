// Package parallel spreads work over the processors.
package parallel

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Map returns f of each item, in the items' order.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	return MapN(runtime.GOMAXPROCS(0), items, f)
}

// Try is [Map] for calls that can fail. It returns the error of the first item that has one.
func Try[In, Out any](items []In, f func(In) (Out, error)) ([]Out, error) {
	results, errs := make([]Out, len(items)), make([]error, len(items))
	each(runtime.GOMAXPROCS(0), len(items), func(i int) { results[i], errs[i] = f(items[i]) })
	return results, cmp.Or(errs...)
}

// MapN is [Map] with at most so many calls at once.
func MapN[In, Out any](limit int, items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	each(limit, len(items), func(i int) { results[i] = f(items[i]) })
	return results
}

// each raises a worker's panic in the caller, which is where ssx turns one into its own exit status.
func each(limit, count int, f func(index int)) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
			f(int(i))
		}
	}
	var workers sync.WaitGroup
	var crash atomic.Pointer[error]
	for range min(limit, count) - 1 {
		workers.Go(func() {
			defer func() {
				if fault := recover(); fault != nil {
					cause, _ := fault.(error)
					crash.Store(new(errors.Join(cause, fmt.Errorf("%v\n%s", fault, debug.Stack()))))
					next.Store(int64(count))
				}
			}()
			work()
		})
	}
	work()
	if workers.Wait(); crash.Load() != nil {
		panic(*crash.Load())
	}
}
