package protect

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/splice"
)

// A job is the edit of one entry.
type job struct {
	entry config.Entry
	// attempts are the ways to make the edit that have not failed yet, the best first.
	attempts []attempt
	// check looks at the entry as its client would read it after the edit.
	check func(after clients.Entry) error

	// These are the outcome of the latest attempt.
	err   error
	after clients.Entry
	undo  []splice.Step
}

type attempt struct {
	edit func(*splice.Editor) error
	// note is told to the user if this attempt is the one that works.
	note string
}

func (j *job) isOpen() bool { return len(j.attempts) > 0 }

// isAmong reports whether the job's entry is still written as it was when the project was read.
func (j *job) isAmong(entries []clients.Entry) bool {
	return slices.ContainsFunc(entries, func(entry clients.Entry) bool {
		return entry.Pointer == j.entry.Pointer && reflect.DeepEqual(entry.Members.Value, j.entry.Members.Value)
	})
}

func (j *job) fail(err error) {
	j.err = err
	j.attempts = j.attempts[1:]
}

// edit does the jobs in memory, file by file, and notes their outcomes.
func (p *Plan) edit(jobs []*job) {
	for _, ofFile := range byFile(jobs) {
		path := ofFile[0].entry.File
		file, err := p.editFile(path, ofFile)
		if err == nil && !bytes.Equal(file.Before, file.After) {
			p.files = append(p.files, file)
		}
		for _, j := range ofFile {
			switch {
			case err != nil:
				p.leave(j.entry.Server, j.entry.Place, err)
			case !j.isOpen():
				p.leave(j.entry.Server, j.entry.Place, j.err)
			default:
				p.note(j)
			}
		}
	}
}

func (p *Plan) note(j *job) {
	p.Edits = append(p.Edits, Edit{
		Server: j.entry.Server, Client: j.entry.Client, Place: j.entry.Place,
		Before: shown(j.entry.Entry), After: shown(j.after), Note: j.attempts[0].note,
	})
	p.memory.changes[keyOf(p.project, j.entry)] = j.undo
}

// byFile groups the jobs. Clients may share one file through a link, and its entries are then edited once.
func byFile(jobs []*job) [][]*job {
	groups := map[string][]*job{}
	taken := map[clients.Origin]bool{}
	for _, j := range jobs {
		target := realPath(j.entry.File)
		origin := clients.Origin{File: target, Pointer: j.entry.Pointer}
		if !taken[origin] {
			taken[origin] = true
			groups[target] = append(groups[target], j)
		}
	}
	var sorted [][]*job
	for _, target := range slices.Sorted(maps.Keys(groups)) {
		sorted = append(sorted, groups[target])
	}
	return sorted
}

// editFile starts over whenever an edit does not pass its check, so that no such edit stays in the text.
func (p *Plan) editFile(path string, jobs []*job) (config.FileEdit, error) {
	before, err := document.Content(path)
	if err != nil {
		return config.FileEdit{}, err
	}
	old, err := clients.Parse(path, before, p.project.Dir)
	if err != nil {
		return config.FileEdit{}, err
	}
	if slices.ContainsFunc(jobs, func(j *job) bool { return !j.isAmong(old) }) {
		return config.FileEdit{}, errors.New("its file has changed since it was read; run this again")
	}
	for {
		after, err := p.editEntries(path, before, jobs)
		if err != nil {
			return config.FileEdit{}, err
		}
		havePassed, err := p.checkFile(path, old, after, jobs)
		if err != nil || havePassed {
			return config.FileEdit{Path: path, Before: before, After: after}, err
		}
	}
}

// editEntries keeps the first attempt of each job that can be carried out.
func (p *Plan) editEntries(path string, content []byte, jobs []*job) ([]byte, error) {
	file, err := splice.Open(path, content)
	if err != nil {
		return nil, err
	}
	for _, j := range jobs {
		for j.isOpen() {
			err := p.try(file, j)
			if err == nil {
				break
			}
			j.fail(err)
		}
	}
	return file.Bytes()
}

func (p *Plan) try(file *splice.Editor, j *job) error {
	draft := file.Draft(shapeOf(j.entry.Entry).at)
	if err := j.attempts[0].edit(&draft.Editor); err != nil {
		return err
	}
	if err := draft.Err(); err != nil {
		return err
	}
	if !p.isUndo {
		if !draft.CanBeUndone() {
			return errors.New("it is written in a way that could not be restored to the byte")
		}
		j.undo = draft.Undo()
	}
	file.Keep(draft)
	return nil
}

func replaying(steps []splice.Step) func(*splice.Editor) error {
	return func(e *splice.Editor) error {
		e.Replay(steps)
		return nil
	}
}

var errOtherEntry = errors.New("the edit would change another entry too")

// checkFile reads the edited file as its client would. It fails the attempts that did not do what they should.
func (p *Plan) checkFile(path string, old []clients.Entry, after []byte, jobs []*job) (havePassed bool, err error) {
	entries, err := clients.Parse(path, after, p.project.Dir)
	if err != nil || len(old) != len(entries) {
		return false, errOtherEntry
	}
	open := map[string]*job{}
	for _, j := range jobs {
		if j.isOpen() {
			open[j.entry.Pointer] = j
		}
	}
	havePassed = true
	for i, entry := range entries {
		j := open[entry.Pointer]
		if j == nil && !isSameLaunch(old[i].Launch, entry.Launch) {
			return false, errOtherEntry
		}
		if j == nil {
			continue
		}
		j.after = entry
		if err := j.check(entry); err != nil {
			j.fail(err)
			havePassed = false
		}
	}
	return havePassed, nil
}

// isSameLaunch also compares the values that a digest leaves out.
func isSameLaunch(a, b launch.Launch) bool {
	isSameCommand := slices.Equal(a.Command, b.Command) && (a.MayBeLine == b.MayBeLine || a.URL != "")
	return isSameCommand && a.Dir == b.Dir && a.EnvFile == b.EnvFile && maps.Equal(a.Env, b.Env) &&
		a.URL == b.URL && maps.Equal(a.Headers, b.Headers)
}
