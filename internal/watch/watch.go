// Package watch checks a project's servers against their pinned manifests.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/alert"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/oauth"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/internal/project"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
)

// A Target is a server with all that is needed to check it.
type Target struct {
	*project.Server
	Reviewer review.Reviewer
	Limit    time.Duration // for one scan
	Inherit  func(name string) bool
	Warn     func(string)
}

// Source returns how to reach the server.
func (t Target) Source() (scan.Server, error) {
	if t.Problem != "" {
		return scan.Server{}, fmt.Errorf("%s: %s", t.Place, t.Problem)
	}
	l, err := t.Expanded()
	if err != nil {
		return scan.Server{}, fmt.Errorf("%s: %w", t.Place, err)
	}
	if l.URL == "" {
		server := scan.Server{Command: l.Command, Dir: l.Dir, Inherit: t.Inherit}
		for _, name := range slices.Sorted(maps.Keys(l.Env)) {
			server.Env = append(server.Env, name+"="+l.Env[name])
		}
		return server, nil
	}
	server := scan.Server{URL: l.URL, Header: http.Header{}}
	for name, value := range l.Headers {
		server.Header.Set(name, value)
	}
	server.Token, err = oauth.Tokens(l.URL, oauth.Client{Issuer: l.OAuth["issuer"], ID: l.OAuth["client_id"], Secret: l.OAuth["client_secret"]})
	return server, err
}

// Scan captures the server's surface, under the server's name in the project.
func (t Target) Scan(ctx context.Context, withResources bool) (*manifest.Surface, error) {
	server, err := t.Source()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, t.Limit)
	defer cancel()
	surface, err := scan.Live(ctx, server, scan.Options{Resources: withResources, Retry: true, Warn: func(message string) { t.Warn(t.Name + ": " + message) }})
	if err == nil {
		surface.Server.Name = t.Name
	}
	return surface, err
}

// Baseline returns the server's manifest, whose data is nil if there is none.
func (t Target) Baseline() (review.Input, error) {
	data, err := document.Content(t.ManifestFile())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return review.Input{Name: t.ManifestFile(), Data: data}, err
}

func (t Target) check(ctx context.Context) *report.Report {
	baseline, unreadable := t.Baseline()
	launch, err := t.Digest()
	if t.Problem != "" {
		_, err = t.Source()
	}
	if err = cmp.Or(unreadable, err); err != nil {
		return &report.Report{
			Command: "diff", Subjects: []report.Subject{{File: report.File{Name: baseline.Name}, Server: manifest.Server{Name: t.Name}}},
			Findings: []finding.Finding{{Rule: finding.ServerUnreachable, Fails: true, Server: t.Name, File: baseline.Name, Message: err.Error()}},
		}
	}
	r := t.Reviewer.Pinned(t.Name, launch, baseline, review.Input{Name: t.Name, Capture: func(withResources bool) (*manifest.Surface, error) { return t.Scan(ctx, withResources) }})
	// A fleet's manifests are large. Only findings need their lines, and a parsed
	// string would keep its whole file in memory.
	subject := &r.Subjects[0]
	if subject.Server = (manifest.Server{Name: t.Name, Version: strings.Clone(subject.Server.Version)}); len(r.Findings)+len(r.Waived) == 0 {
		subject.Data = nil
	}
	return r
}

// Each calls f for every target, with so many URLs at once. Commands have a
// smaller pool of their own: they compete for this machine.
func Each[T any](targets []Target, jobs int, f func(Target) T) []T {
	isURL := func(t Target) bool { return t.URL != "" }
	var commands []T
	var pool sync.WaitGroup
	pool.Go(func() {
		commands = parallel.MapN(min(jobs, max(8, 2*runtime.GOMAXPROCS(0))), slices.DeleteFunc(slices.Clone(targets), isURL), f)
	})
	urls := parallel.MapN(jobs, slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return !isURL(t) }), f)
	pool.Wait()
	results := make([]T, len(targets))
	for i, t := range targets {
		if isURL(t) {
			results[i], urls = urls[0], urls[1:]
		} else {
			results[i], commands = commands[0], commands[1:]
		}
	}
	return results
}

// A Result is what one round found out about one server.
type Result struct {
	Name    string
	Report  *report.Report
	Took    time.Duration
	Pending int   // alerts that wait for the next round
	Trouble error // in sending or saving them
}

// Round checks the targets, and sends each alert as soon as it is due.
func Round(ctx context.Context, targets []Target, jobs int, ledger *alert.Ledger, done func()) []Result {
	return Each(targets, jobs, func(t Target) Result {
		defer done()
		result, start := Result{Name: t.Name}, time.Now()
		if ctx.Err() == nil {
			result.Report = t.check(ctx)
		}
		if result.Took = time.Since(start); ctx.Err() == nil { // a scan that ssx cut short says nothing of the server
			result.Pending, result.Trouble = ledger.Notify(ctx, t.Name, result.Report)
		}
		return result
	})
}
