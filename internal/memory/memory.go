// Package memory fits ssx to the memory that it may use. It does nothing until
// the command calls [Fit], so a program that uses the library is left alone.
package memory

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// ceiling is the size at which the system would end the process, or 0 before [Fit].
var ceiling atomic.Int64

// usable is the percentage of it that is left for values, after stacks, the
// runtime's tables and the gaps in the heap.
const usable = 68

// Fit spares a short run its only collection, and has the collector work harder
// near the process's limit, where Go would let garbage fill it. GOMEMLIMIT wins.
func Fit() {
	if ceiling.Store(limit()); os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(ceiling.Load() / 100 * usable)
	}
	postpone(leastRoom)
}

// Exhausted is what [Need] panics with. It is the limit in bytes.
type Exhausted int64

func (e Exhausted) Error() string {
	return fmt.Sprintf("this input needs more memory than the limit of %d MiB that ssx runs under; raise that limit", e>>20)
}

// Need panics unless so many more bytes fit. Running out would also end the
// process, but with a stack trace and the exit status of a finding.
func Need(bytes int) {
	limit := ceiling.Load()
	fits := func(percent int64) bool { return heapSize()+int64(bytes) < limit/100*percent }
	if limit == 0 || fits(usable+4) {
		return
	}
	if runtime.GC(); !fits(usable) {
		panic(Exhausted(limit))
	}
}

func heapSize() int64 {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	return int64(heap[0].Value.Uint64())
}
