package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// A Fault is what is wrong with an entry that ssx protect wrote, with the step that mends it.
type Fault struct{ Why, Step string }

func (f Fault) Error() string { return f.Why + "; " + f.Step }

// CheckStrays notices a URL or headers that were added to a protected entry as if it were still a remote one.
func CheckStrays(entry clients.Entry) error {
	switch {
	case entry.Guard == nil || !entry.Guard.HasLaunch:
		return nil
	case entry.Launch.URL != "":
		return Fault{"it has a URL beside its guard", "take that out, since guard has a URL only from the variable SSX_URL"}
	case entry.Guard.MissesHeaders:
		return Fault{"it has headers, which do not reach its guard", "move each into a variable, such as SSX_HEADER_X_Key for X-Key"}
	}
	return nil
}

const protectAgain = "run ssx protect --undo, then ssx protect"

// CheckProgram notices that ssx has moved since it wrote an entry.
func CheckProgram(entry clients.Entry) error {
	if entry.Guard == nil || !entry.Guard.HasLaunch {
		return nil
	}
	program := entry.Launch.Argv()[0]
	if filepath.IsAbs(program) && launch.References(program) == nil && !exists(program) {
		return Fault{"it starts " + program + ", which is not there", protectAgain}
	}
	return nil
}

// isProtected reports whether an entry holds its launch behind a guard that reads this project's file.
func (p *Project) isProtected(entry clients.Entry) bool {
	g := entry.Guard
	return g != nil && g.HasLaunch && !g.Wrapped && placeOfGuard(entry).sameSources(g.Flags["config"], []string{p.File})
}

// otherProject returns the full path that a protected entry points at, or "" if that is this project's file.
func (p *Project) otherProject(entry clients.Entry) string {
	files := entry.Guard.Flags["config"]
	isFullPath := len(files) == 1 && filepath.IsAbs(files[0])
	if !entry.Guard.HasLaunch || !isFullPath || placeOfGuard(entry).sameSources(files, []string{p.File}) {
		return ""
	}
	return files[0]
}

// CheckKeeper fails for an entry that another project has protected, if that project is still there.
func (p *Project) CheckKeeper(entry Entry) error {
	if file := p.otherProject(entry.Entry); file != "" && exists(file) {
		return Fault{
			"it points at " + file + ", which is another project",
			"to take it from that one, run ssx protect --undo " + safetext.ShellWord(entry.Server),
		}
	}
	return nil
}

// checkProtected explains how an entry that ssx protect wrote has come to lead elsewhere.
func (s *Server) checkProtected(entry clients.Entry) error {
	if file := s.project.otherProject(entry); file != "" {
		if err := s.project.CheckKeeper(Entry{Entry: entry, Server: s.Name}); err != nil {
			return err
		}
		return Fault{"it points at " + file, protectAgain}
	}
	if !s.Own && entry.Guard.Name() != s.Name && s.project.isProtected(entry) {
		return s.renamed("it", entry.Guard.Name())
	}
	return nil
}

// renamed is the fault of an entry that stands for this server, while its guard still has an old name.
func (s *Server) renamed(subject, old string) Fault {
	return Fault{
		fmt.Sprintf("%s guards %s, which has another launch, and so is now the server %s", subject, old, s.Name),
		fmt.Sprintf("run ssx pin %[1]s, ssx protect --undo %[1]s, then ssx protect %[1]s", safetext.ShellWord(s.Name)),
	}
}

// StartedWith returns the launch as a client has filled it in for guard. The command is nil for a remote server.
// It returns a [Fault] if that is the launch of an entry which once shared this server.
func (s *Server) StartedWith(command []string) (launch.Launch, error) {
	// One of the project's own servers may be in any client's entry.
	started, err := s.AsStarted(launch.Start{Command: command, InAnyWorkspace: s.Own || s.Everywhere})
	if !errors.Is(err, launch.ErrAnotherLaunch) {
		return started, err
	}
	for _, entry := range s.project.imported {
		other := entry.server
		if other.protectedName != s.Name || other.Name == s.Name {
			continue
		}
		if _, err := other.AsStarted(launch.Start{Command: command, InAnyWorkspace: other.Everywhere}); err == nil {
			return launch.Launch{}, other.renamed("the entry at "+entry.Place, s.Name)
		}
	}
	return started, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
