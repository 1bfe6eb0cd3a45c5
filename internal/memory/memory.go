// Package memory fits ssx to the memory that it may use. It does nothing until
// the command calls [Fit], so a program that uses the library is left alone.
package memory

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// ceiling is the size at which the system would end the process, or 0 before [Fit].
var ceiling atomic.Int64

// Fit makes the collector work harder near the process's limit, which Go would
// otherwise pass with half of its heap garbage. GOMEMLIMIT wins.
func Fit() {
	if ceiling.Store(limit()); os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(ceiling.Load() / 4 * 3)
	}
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
	fits := func(percent int64) bool {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(heap)
		return int64(heap[0].Value.Uint64())+int64(bytes) < limit/100*percent
	}
	if limit == 0 || limit == math.MaxInt64 || fits(80) {
		return
	}
	if runtime.GC(); !fits(75) {
		panic(Exhausted(limit))
	}
}

const (
	defaultPercent = 100
	firstHeap      = 4 << 20 // at which Go first collects, by default
	mostRoom       = 256 << 20
)

var expected sync.Once

// Expect prepares for parsing a file of that size. Nearly all that parsing
// allocates stays in use, so the first collections would free nothing. GOGC wins.
func Expect(fileSize int64) {
	room := int(min(16*fileSize, mostRoom, ceiling.Load()/4))
	if room < 4*firstHeap || os.Getenv("GOGC") != "" {
		return
	}
	expected.Do(func() {
		debug.SetGCPercent(-1)
		prepare(room)
		debug.SetGCPercent(defaultPercent * room / firstHeap)
		// The next collection frees this, and restores the default.
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, defaultPercent)
	})
}
