// Package protect rewrites the entries in clients' configs so that they run through guard, and restores them.
//
// A plan is made first, and writes nothing. Each edit in it has been read back with package
// clients: a rewritten entry has the same launch as before, and can be restored to the byte.
package protect

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
)

// Options say which servers to protect, and how.
type Options struct {
	fleet.Options
	// Program is the full path by which clients are to start ssx.
	Program string
	// Contact is whom guard refers to. If it is empty, the project's or a default one applies.
	Contact string
}

// A Plan is what a run would write.
type Plan struct {
	Edits []Edit
	// Left are the entries that cannot be edited.
	Left []Left
	// Done counts the entries that need no edit.
	Done int
	// Settings are those for guard that the project's file gains, each as a line of YAML.
	Settings []string
	// Warnings are about the whole project.
	Warnings []string

	project *config.Project
	memory  memory
	isUndo  bool
	files   []config.FileEdit
}

// An Edit describes the change to one entry. It holds no secret.
type Edit struct {
	Server, Client, Place string
	Before, After         string
	// Note is what else the user should know, or "".
	Note string
}

// A Left is an entry that stays as it is.
type Left struct {
	Server, Place string
	Reason        string
}

func (l Left) String() string {
	if l.Server == "" && l.Place == "" {
		return "a file is left as it is: " + l.Reason
	}
	return fmt.Sprintf("%s (%s) is left as it is: %s", l.Server, l.Place, l.Reason)
}

// Prepare plans to put guard into the entry of each pinned server. It runs and writes nothing.
func Prepare(options Options) (*Plan, error) {
	loaded, err := fleet.Load(options.Options)
	if err != nil {
		return nil, err
	}
	projectFile, err := filepath.Abs(loaded.Project.File)
	if err != nil {
		return nil, err
	}
	plan := &Plan{project: loaded.Project, memory: memoryIn(loaded.StateDir())}
	guard := guardLine{program: options.Program, projectFile: projectFile}
	var jobs []*job
	for _, server := range loaded.Servers {
		jobs = append(jobs, plan.jobsFor(server, guard, len(options.Names) > 0)...)
	}
	plan.edit(jobs)
	plan.Warnings = loaded.UnwatchedWarnings()
	if warning := trustWarning(loaded.Project); warning != "" && len(plan.Edits)+plan.Done > 0 {
		plan.Warnings = append(plan.Warnings, warning)
	}
	if len(plan.Edits) == 0 && options.Contact == "" {
		return plan, nil
	}
	return plan, plan.addSettings(options.Contact)
}

// jobsFor returns a job for each entry of a server that needs guard and can have it.
func (p *Plan) jobsFor(server *fleet.Server, guard guardLine, isNamed bool) []*job {
	entries := p.project.EntriesOf(server.Name)
	if len(entries) == 0 && isNamed {
		p.leave(server.Name, server.Place, errors.New("no imported client config has an entry for it"))
	}
	var jobs []*job
	for _, entry := range entries {
		if entry.Disabled {
			continue
		}
		isGuarded, err := judge(server, entry.Entry)
		switch {
		case entry.Unreadable:
			p.leaveFile(entry)
		case err != nil:
			p.leave(server.Name, entry.Place, err)
		case isGuarded:
			p.Done++
		default:
			jobs = append(jobs, guard.jobFor(server, entry))
		}
	}
	return jobs
}

func (p *Plan) addSettings(contact string) error {
	file, added, err := p.project.WithGuardSettings(contact)
	if err != nil || added == nil {
		return err
	}
	p.Settings = added
	// They come first, so that no entry goes through a guard that lacks them.
	p.files = slices.Insert(p.files, 0, file)
	return nil
}

// PrepareUndo plans to take guard out of the entries that hold their own launch.
// It needs no pin and no trust list, so it also works where guard does not.
func PrepareUndo(options fleet.Options) (*Plan, error) {
	project, err := config.Load(options.ConfigFile)
	if errors.Is(err, config.ErrNoProject) {
		return nil, fmt.Errorf("%s is not there, and undo finds the entries through it; "+
			"first run ssx init, or ssx init --user if your own configs are protected", options.ConfigFile)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range options.Names {
		if project.EntriesOf(name) == nil {
			return nil, fmt.Errorf("%s: no imported client config has an entry for %q", project.File, name)
		}
	}
	plan := &Plan{project: project, memory: memoryIn(fleet.StateDirOf(project, options)), isUndo: true}
	remembered, err := plan.memory.read()
	if err != nil {
		options.Warn("how the entries were written is not known: " + err.Error())
	}
	var jobs []*job
	for _, entry := range project.Entries() {
		switch {
		case len(options.Names) > 0 && !slices.Contains(options.Names, entry.Server):
		case entry.Unreadable:
			plan.leaveFile(entry)
		case entry.Guard == nil || !entry.Guard.HasLaunch:
			plan.Done++
		default:
			if err := judgeUndo(project, entry, len(options.Names) > 0); err != nil {
				plan.leave(entry.Server, entry.Place, err)
				continue
			}
			jobs = append(jobs, restoringJob(entry, remembered[keyOf(project, entry)]))
		}
	}
	plan.edit(jobs)
	return plan, nil
}

func (p *Plan) leave(server, place string, reason error) {
	p.Left = append(p.Left, Left{Server: server, Place: place, Reason: reason.Error()})
}

// leaveFile is for a file that cannot be read. Its problem names it already.
func (p *Plan) leaveFile(file config.Entry) {
	p.Left = append(p.Left, Left{Reason: file.Problem})
}

// TurnsOnTolerance reports whether a tolerance is among the settings.
func (p *Plan) TurnsOnTolerance() bool {
	return slices.ContainsFunc(p.Settings, func(line string) bool { return strings.HasPrefix(line, "tolerate:") })
}

// IsEmpty reports whether there is nothing to write.
func (p *Plan) IsEmpty() bool {
	return len(p.files) == 0
}

// Apply writes the files, each whole or not at all. It writes none if one has changed since it was read.
func (p *Plan) Apply() error {
	if err := os.MkdirAll(filepath.Dir(p.memory.path), 0o700); err != nil {
		return err
	}
	unlock, err := atomicfile.Lock(p.memory.path)
	if err != nil {
		return err
	}
	defer unlock()
	for _, file := range p.files {
		if err := file.Check(); err != nil {
			return err
		}
	}
	// How to restore an entry is known before it is rewritten, and until it has been restored.
	if !p.isUndo {
		if err := p.memory.save(); err != nil {
			return err
		}
		return p.writeFiles()
	}
	if err := p.writeFiles(); err != nil {
		return err
	}
	_ = p.memory.save() // Steps that stay behind do no harm, since the next rewrite replaces them.
	return nil
}

// writeFiles goes on after a client's file that cannot be written, so that it holds up no other.
func (p *Plan) writeFiles() error {
	var errs []error
	for _, file := range p.files {
		err := file.Write()
		if err != nil && file.Path == p.project.File {
			return err
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
