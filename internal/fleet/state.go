package fleet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/history"
	"github.com/ssx-mcp/ssx/internal/review"
)

// StateDir is where watch remembers its alerts, and the pins that it has seen.
func (f *Fleet) StateDir() string {
	return StateDirOf(f.Project, f.options)
}

// StateDirOf is [Fleet.StateDir] for a project that is not assembled.
func StateDirOf(project *config.Project, options Options) string {
	return cmp.Or(options.StateDir, filepath.Join(project.Dir, ".ssx"))
}

// SeenFile is where a state folder has the newest pins that watch has seen. Projects in one folder
// share their state, so each manifests folder has its own file. It cannot be a server's, since those end in .json.
func (f *Fleet) SeenFile(stateDir string) string {
	file := filepath.Join(stateDir, "newest-pins")
	manifests, err := filepath.Rel(f.Project.Dir, f.Project.Manifests)
	if err != nil {
		manifests = f.Project.Manifests // It is on another drive.
	}
	if manifests == config.DefaultManifests {
		return file
	}
	sum := sha256.Sum256([]byte(filepath.ToSlash(manifests)))
	return fmt.Sprintf("%s-%x", file, sum[:8])
}

// readSeen goes on without a state that cannot be read, since the history beside the pins knows nearly as much.
func (f *Fleet) readSeen() history.Seen {
	seen, err := history.ReadSeen(f.SeenFile(f.StateDir()))
	if err != nil {
		f.options.Warn("the newest pins that watch has seen are not known: " + err.Error())
	}
	return seen
}

// RememberPins records the pins that a round of checks has trusted, so that no earlier one can take their place.
func (f *Fleet) RememberPins(result *review.Result) {
	newer := history.Seen{}
	for _, subject := range result.Subjects {
		name := subject.Server.Name
		if subject.Mark.Digest != "" && subject.Mark.Digest != f.seen[name].Digest {
			newer[name] = subject.Mark
		}
	}
	if err := f.seen.Remember(f.SeenFile(f.StateDir()), newer); err != nil {
		f.options.Warn("the newest pins cannot be remembered: " + err.Error())
	}
}
