package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	defaultPercent = 100
	defaultRoom    = 4 << 20 // at which Go first collects
	leastRoom      = 12 << 20
	mostRoom       = 320 << 20
)

var (
	tuning  sync.Mutex
	granted int64 // the most room so far
	restore runtime.Cleanup
)

// Expect prepares for parsing a file of that size. Nearly all that parsing
// allocates stays in use, so the first collections would free nothing.
func Expect(fileSize int64) { postpone(min(20*fileSize, mostRoom)) }

// postpone has the next collection wait until the heap has grown by so much. GOGC wins.
func postpone(room int64) {
	tuning.Lock()
	defer tuning.Unlock()
	if room = min(room, ceiling.Load()/4); room <= granted || os.Getenv("GOGC") != "" {
		return
	}
	restore.Stop()
	heap := int64(defaultRoom)
	if granted = room; room > leastRoom { // measuring the heap would slow a short run
		debug.SetGCPercent(-1)
		prepare(int(room))
		heap = max(heap, heapSize())
	}
	debug.SetGCPercent(max(defaultPercent, int(100*room/heap)))
	// That collection frees this, and so restores the default.
	restore = runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, defaultPercent)
}
