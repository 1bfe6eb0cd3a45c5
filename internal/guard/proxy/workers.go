package proxy

import (
	"sync"
	"sync/atomic"
)

// workers run each piece of work at once, side by side. One goroutine stays for the
// next piece, since a new one would have to grow its stack again during every call.
type workers struct {
	next    chan func()
	hasIdle atomic.Bool
	running sync.WaitGroup
	// done ends the goroutine that stays.
	done <-chan struct{}
}

func newWorkers(done <-chan struct{}) *workers {
	return &workers{next: make(chan func()), done: done}
}

func (w *workers) start(work func()) {
	w.running.Add(1)
	select {
	case w.next <- work:
	default:
		go w.serve(work)
	}
}

// wait returns when no work is running.
func (w *workers) wait() { w.running.Wait() }

func (w *workers) serve(work func()) {
	for work != nil {
		work()
		w.running.Done()
		work = w.awaitWork()
	}
}

// awaitWork returns nil if this goroutine is not needed any more.
func (w *workers) awaitWork() func() {
	if w.hasIdle.Swap(true) {
		return nil
	}
	defer w.hasIdle.Store(false)
	select {
	case work := <-w.next:
		return work
	case <-w.done:
		return nil
	}
}
