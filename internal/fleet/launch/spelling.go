package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// EquivalentDigests returns the launch's digest, and then those of its other
// spellings. A spelling is a way to write it, in ssx.yaml or in a client's config,
// that runs the same words with the same variables in the same folder.
//
// A digest also holds a workspace. Those around the working folder are always
// tried, and the caller may know of others.
func (l Launch) EquivalentDigests(otherWorkspaces []string) ([]string, error) {
	l, err := l.withEnvFileRead()
	if err != nil {
		return nil, err
	}
	digests := []string{l.digest()}
	if l.URL != "" {
		return digests, nil
	}
	argv := l.Argv()
	for _, moved := range l.folderSpellings(otherWorkspaces) {
		for _, spelling := range moved.commandSpellings(argv) {
			if digest := spelling.digest(); !slices.Contains(digests, digest) {
				digests = append(digests, digest)
			}
		}
	}
	return digests, nil
}

// People write a few words before a list of arguments, as in "uv run", or else all of them.
const mostWordsBeforeArgs = 3

// commandSpellings returns the launch with each way to write argv: as a list,
// and as a line that is followed by the remaining arguments.
func (l Launch) commandSpellings(argv []string) []Launch {
	list := l
	list.Command = argv
	list.MayBeLine = false
	spellings := []Launch{list}
	for length := 1; length <= len(argv); length++ {
		if length > mostWordsBeforeArgs && length < len(argv) {
			continue
		}
		for _, line := range lineSpellings(argv[:length]) {
			candidate := l
			candidate.Command = append([]string{line}, argv[length:]...)
			candidate.MayBeLine = true
			if slices.Equal(candidate.Argv(), argv) {
				spellings = append(spellings, candidate)
			}
		}
	}
	return spellings
}

// lineSpellings joins words without quotes, and with each kind of quotes.
func lineSpellings(words []string) []string {
	var lines []string
	for _, quote := range []string{``, `"`, `'`} {
		quoted := slices.Clone(words)
		for i, word := range words {
			if strings.Contains(word, " ") {
				quoted[i] = quote + word + quote
			}
		}
		lines = append(lines, strings.Join(quoted, " "))
	}
	return slices.Compact(lines)
}

// folderSpellings returns the launch with each pair of a workspace and a folder
// that leads to the same working folder.
func (l Launch) folderSpellings(otherWorkspaces []string) []Launch {
	target, err := l.WorkingDir()
	if err != nil {
		return []Launch{l}
	}
	var spellings []Launch
	for _, workspace := range l.workspacesFor(target, otherWorkspaces) {
		for _, dir := range l.dirSpellings(workspace, target) {
			candidate := l
			candidate.Workspace = workspace
			candidate.Dir = dir
			if reached, err := candidate.WorkingDir(); err == nil && reached == target {
				spellings = append(spellings, candidate)
			}
		}
	}
	return spellings
}

// A client's config is looked for in the working folder and this many folders above it.
const mostFoldersUp = 3

// workspacesFor returns the workspaces from which the launch could run unchanged.
func (l Launch) workspacesFor(target string, others []string) []string {
	if slices.ContainsFunc(l.references(), isWorkspaceVariable) {
		return []string{absolute(l.Workspace)}
	}
	workspaces := append([]string{l.Workspace, l.ProjectDir}, others...)
	for range mostFoldersUp + 1 {
		workspaces = append(workspaces, target)
		target = filepath.Dir(target)
	}
	for i, workspace := range workspaces {
		workspaces[i] = absolute(workspace)
	}
	slices.Sort(workspaces)
	return slices.DeleteFunc(slices.Compact(workspaces), l.hasAmbiguousName)
}

func isWorkspaceVariable(name string) bool {
	return name == "workspaceFolder" || name == "workspaceFolderBasename"
}

// hasAmbiguousName reports whether a digest would take a workspace for another
// one. It cannot tell a project's folder that is called ~ from the user's home.
func (l Launch) hasAmbiguousName(workspace string) bool {
	name := Portable(l.ProjectDir, workspace)
	return absolute(Resolve(l.ProjectDir, name)) != workspace
}

// dirSpellings returns the usual ways to write the target as the folder of a launch.
func (l Launch) dirSpellings(workspace, target string) []string {
	dirs := []string{l.Dir}
	if slices.ContainsFunc(References(l.Dir), isFromEnvironment) {
		return dirs // Such a folder may be another one on the next run.
	}
	dirs = append(dirs, target)
	home, _ := os.UserHomeDir()
	if relative, ok := below(home, target); ok {
		dirs = append(dirs, "~/"+relative, "${userHome}/"+relative)
	}
	if workspace == target {
		return append(dirs, "", ".", "${workspaceFolder}")
	}
	if relative, err := filepath.Rel(workspace, target); err == nil {
		relative = filepath.ToSlash(relative)
		dirs = append(dirs, relative, "./"+relative, "${workspaceFolder}/"+relative)
	}
	return dirs
}

func isFromEnvironment(name string) bool {
	return !isWorkspaceVariable(name) && name != "userHome" && name != "pathSeparator"
}

// RunsTheSame reports whether two launches are spellings of one. As for a pin,
// their tokens may differ.
func (l Launch) RunsTheSame(other Launch) (bool, error) {
	mine, err := l.EquivalentDigests([]string{other.Workspace})
	if err != nil {
		return false, err
	}
	theirs, err := other.EquivalentDigests([]string{l.Workspace})
	if err != nil {
		return false, err
	}
	isMine := func(digest string) bool { return slices.Contains(mine, digest) }
	return slices.ContainsFunc(theirs, isMine), nil
}
