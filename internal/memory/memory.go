// Package memory fits the garbage collector to the input and to the machine.
// GOGC and GOMEMLIMIT, where they are set, win.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// Fit makes the collector work harder near the process's limit, which Go would
// otherwise pass with half of its heap garbage.
func Fit() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit() / 4 * 3)
	}
}

const (
	defaultPercent = 100
	firstHeap      = 4 << 20 // at which Go first collects, by default
	mostRoom       = 256 << 20
)

var expected sync.Once

// Expect prepares for parsing a file of that size. Nearly all that parsing
// allocates stays in use, so the first collections would free nothing.
func Expect(fileSize int64) {
	room := int(min(16*fileSize, mostRoom, limit()/4))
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
