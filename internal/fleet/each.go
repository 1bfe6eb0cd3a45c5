package fleet

import (
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Each calls work for some of the fleet's servers, side by side, with each one's index.
// Commands have a smaller pool of their own, because they compete for this machine.
func (f *Fleet) Each(servers []*Server, work func(i int, server *Server)) {
	countOne := f.startCounting(len(servers))
	var urls, commands []func()
	for i, server := range servers {
		task := func() {
			work(i, server)
			countOne()
		}
		if server.URL != "" {
			urls = append(urls, task)
		} else {
			commands = append(commands, task)
		}
	}
	var pools sync.WaitGroup
	pools.Go(func() { runAll(urls, f.options.Jobs) })
	pools.Go(func() { runAll(commands, f.CommandJobs()) })
	pools.Wait()
}

// CommandJobs returns how many commands [Fleet.Each] runs at once.
func (f *Fleet) CommandJobs() int {
	return min(f.options.Jobs, max(8, 2*runtime.GOMAXPROCS(0)))
}

// startCounting reports progress, one call at a time.
func (f *Fleet) startCounting(total int) (countOne func()) {
	var mu sync.Mutex
	done := 0
	f.options.Progress(done, total)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		f.options.Progress(done, total)
	}
}

func runAll(tasks []func(), limit int) {
	var pool errgroup.Group
	pool.SetLimit(limit)
	for _, task := range tasks {
		pool.Go(func() error {
			task()
			return nil
		})
	}
	_ = pool.Wait() // No task returns an error.
}
