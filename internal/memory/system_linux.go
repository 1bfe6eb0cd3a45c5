package memory

import (
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// limit is that of ulimit -d or of the container.
func limit() int64 {
	least := uint64(math.MaxInt64)
	if data := new(unix.Rlimit); unix.Getrlimit(unix.RLIMIT_DATA, data) == nil {
		least = min(least, data.Cur)
	}
	for _, file := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(file)
		if bytes, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
}

// prepare asks for huge pages under the next so many bytes of the heap. Faults
// on small ones are a fifth of the time that a large file takes.
func prepare(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()                                             // frees them for use
}
