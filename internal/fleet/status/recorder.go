package status

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
)

// saveInterval bounds what a kill loses of a long round. A write for each server would slow the round down.
const saveInterval = 5 * time.Second

// A Recorder saves the records of one round in a state folder.
type Recorder struct {
	stateDir string
	stop     chan struct{}
	saver    sync.WaitGroup

	mu      sync.Mutex
	unsaved Records
}

// StartRecording returns a recorder that saves in the background until it is stopped.
func StartRecording(stateDir string) *Recorder {
	return startRecording(stateDir, saveInterval)
}

func startRecording(stateDir string, interval time.Duration) *Recorder {
	r := &Recorder{stateDir: stateDir, stop: make(chan struct{}), unsaved: Records{}}
	r.saver.Go(func() {
		for {
			select {
			case <-r.stop:
				return
			case <-time.After(interval):
				_ = r.save() // Stop tries again, and tells of a failure.
			}
		}
	})
	return r
}

// Add may be called for many servers at once.
func (r *Recorder) Add(server string, record Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unsaved[server] = record
}

// Stop saves what is left.
func (r *Recorder) Stop() error {
	close(r.stop)
	r.saver.Wait()
	return r.save()
}

func (r *Recorder) save() error {
	r.mu.Lock()
	batch := r.unsaved
	r.unsaved = Records{}
	r.mu.Unlock()
	if len(batch) == 0 {
		return nil
	}

	err := batch.save(r.stateDir)
	if err == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unsaved.add(batch)
	// A full disk must not leave a server clean that is no longer so.
	if batch.contradicts(r.stateDir) {
		_ = os.Remove(filepath.Join(r.stateDir, recordsName))
	}
	return err
}

// contradicts reports whether a state folder calls a server clean that these records do not.
func (r Records) contradicts(stateDir string) bool {
	saved, _ := readRecords(stateDir)
	for server, record := range r {
		if saved[server].State == review.Clean && record.State != review.Clean {
			return true
		}
	}
	return false
}
