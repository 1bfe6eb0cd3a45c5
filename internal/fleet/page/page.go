// Package page serves the status of a project to a browser, with each server's report and history.
// It only reads: no request changes a file or runs a server.
package page

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/status"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
)

// patience is how long a request waits for the project to be read again, before it makes do with the last reading.
const patience = time.Second

// A Page joins what a service finds to the project as it is on disk.
type Page struct {
	options status.Options
	reads   singleflight.Group
	// renders bounds how many requests are worked on at once, and so their memory.
	renders chan struct{}

	mu      sync.Mutex
	last    *reading
	records status.Records
	results map[string]*review.Result
}

// A reading is the project at one moment.
type reading struct {
	// project is the last one that could be loaded. configErr is set if that is not the present one.
	project   *config.Project
	configErr error
	// view is nil if err is set.
	view *status.View
	err  error

	at time.Time
	// goodUntil leaves a large project time between readings, so that visitors do not slow the service.
	goodUntil time.Time
}

// New returns a page that has read nothing yet.
func New(options status.Options) *Page {
	return &Page{
		options: options,
		renders: make(chan struct{}, 2),
		records: status.Records{},
		results: map[string]*review.Result{},
	}
}

// Add takes the outcome of a server's check. It may be called for many servers at once.
func (p *Page) Add(server string, record status.Record, result *review.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.records[server] = record
	p.results[server] = result
}

func (p *Page) lastReading() *reading {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last
}

// current reads the project again if that is due.
func (p *Page) current() *reading {
	last := p.lastReading()
	if last != nil && time.Now().Before(last.goodUntil) {
		return last
	}
	done := p.reads.DoChan("", func() (any, error) {
		p.read()
		return nil, nil
	})
	var timeout <-chan time.Time
	if last != nil {
		timeout = time.After(patience)
	}
	select {
	case <-done:
	case <-timeout:
	}
	return p.lastReading()
}

// read keeps the last good config in force, as the service does.
func (p *Page) read() {
	r := &reading{at: time.Now()}
	r.project, r.configErr = config.Load(p.options.ConfigFile)
	if last := p.lastReading(); r.configErr != nil && last != nil {
		r.project = last.project
	}
	if r.project == nil {
		r.err = r.configErr
	} else {
		r.view, r.err = status.Read(r.project, p.options)
	}
	r.goodUntil = time.Now().Add(4 * time.Since(r.at))

	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = r
}

// status has the service's own records too, which it may not have saved yet.
func (p *Page) status(r *reading) report.Status {
	p.mu.Lock()
	records := maps.Clone(p.records)
	p.mu.Unlock()

	current := r.view.Status(records)
	if r.configErr != nil {
		current.Warnings = append(current.Warnings, r.configErr.Error()+"; the last good config is shown")
	}
	if time.Since(r.goodUntil) > patience {
		current.Warnings = append(current.Warnings, "the pins and configs are being read again; reload to see them as they are now")
	}
	return current
}

// resultFor returns the result of the very check that a row tells of, or nil if another run made that.
func (p *Page) resultFor(row report.ServerStatus) *review.Result {
	p.mu.Lock()
	defer p.mu.Unlock()
	if row.Check == nil || !row.Check.Time.Equal(p.records[row.Name].Time) {
		return nil
	}
	return p.results[row.Name]
}
