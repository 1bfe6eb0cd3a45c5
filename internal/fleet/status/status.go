// Package status says how each server of a project stands, without running any.
//
// Whether a pin is trusted is decided anew, by package review. What the server offered
// comes from the record of watch's last check, which counts only for the very pin that it names.
package status

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/history"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
)

// Options say which servers to look at. Their Warn is not used, since a view holds its warnings.
type Options struct {
	fleet.Options
	// StateDirs, if there are any, take the place of StateDir.
	StateDirs []string
	// Includes, if it is set, narrows the servers.
	Includes func(*config.Server) bool
}

// A View is a project's pins, clients and records, as they were when it was read.
type View struct {
	servers  []server
	records  Records
	seen     []history.Seen
	warnings warnings
}

// Read looks at each server's pin, and at the state folders. It writes nothing.
func Read(project *config.Project, options Options) (*View, error) {
	v := &View{records: Records{}}
	options.KeepUnusable = true
	options.Warn = v.warnings.add
	options.Progress = func(int, int) {}
	options.Jobs = runtime.GOMAXPROCS(0)
	if len(options.StateDirs) > 0 {
		options.StateDir = options.StateDirs[0]
	}
	loaded, err := fleet.Assemble(project, options.Options)
	if err != nil {
		return nil, err
	}
	for _, warning := range loaded.UnwatchedWarnings() {
		v.warnings.add(warning)
	}
	v.readState(loaded, loaded.StateDir())
	for i, dir := range options.StateDirs {
		if _, err := os.Stat(dir); err != nil {
			v.warnings.add("a state folder cannot be read: " + err.Error())
		} else if i > 0 {
			v.readState(loaded, dir)
		}
	}

	if options.Includes != nil {
		loaded.Servers = slices.DeleteFunc(loaded.Servers, func(s *fleet.Server) bool { return !options.Includes(s.Server) })
	}
	entries := project.EntriesByServer()
	v.servers = make([]server, len(loaded.Servers))
	loaded.Each(loaded.Servers, func(i int, s *fleet.Server) {
		v.servers[i] = v.readServer(s, entries[s.Name])
	})
	return v, nil
}

func (v *View) readState(loaded *fleet.Fleet, dir string) {
	records, err := readRecords(dir)
	if err != nil {
		v.warnings.add("the last checks are not known: " + err.Error())
	}
	v.records.add(records)

	seen, err := history.ReadSeen(loaded.SeenFile(dir))
	if err != nil {
		v.warnings.add("the newest pins that watch has seen are not known: " + err.Error())
	}
	v.seen = append(v.seen, seen)
}

// Status returns a row for each server, worst first. The given records count beside the saved ones.
func (v *View) Status(unsaved Records) report.Status {
	status := report.Status{Warnings: v.warnings.list()}
	for _, s := range v.servers {
		status.Servers = append(status.Servers, s.rowWith(later(v.records[s.Name], unsaved[s.Name])))
	}
	rank := func(s report.ServerStatus) int { return slices.Index(report.ServerStates, s.State) }
	// The servers are sorted by name already.
	slices.SortStableFunc(status.Servers, func(a, b report.ServerStatus) int { return cmp.Compare(rank(a), rank(b)) })
	return status
}

// Log verifies the chain of a server's pins.
func (v *View) Log(name string) (*review.Log, error) {
	i := slices.IndexFunc(v.servers, func(s server) bool { return s.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("there is no server %q", name)
	}
	return v.servers[i].Member().Log()
}

// warnings are about the project as a whole, and not about the state of one server.
type warnings struct {
	mu       sync.Mutex
	messages []string
}

func (w *warnings) add(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.messages = append(w.messages, message)
}

// list returns each warning once, in an order that does not depend on which server was read first.
func (w *warnings) list() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(w.messages)))
}
