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
	return l.spellingDigests(otherWorkspaces), nil
}

// spellingDigests tries each workspace with each folder and command that fit it.
// The env file must have been read.
func (l Launch) spellingDigests(otherWorkspaces []string) []string {
	digests := []string{l.digest()}
	target, err := l.WorkingDir()
	// A URL has one spelling. So has a launch whose folder is not known, and starting that says why.
	if l.URL != "" || err != nil {
		return digests
	}
	argv := l.Argv()
	l.ProjectDir = absolute(l.ProjectDir)
	for _, workspace := range l.workspacesFor(target, otherWorkspaces) {
		spelling := l
		spelling.Workspace = workspace
		commands := spelling.commandSpellings(argv)
		for _, dir := range spelling.dirSpellings(target) {
			spelling.Dir = dir
			for _, command := range commands {
				digests = appendIfNew(digests, spelling.digestWith(command))
			}
		}
	}
	return digests
}

func appendIfNew(digests []string, digest string) []string {
	if slices.Contains(digests, digest) {
		return digests
	}
	return append(digests, digest)
}

// commandSpellings returns the ways to write argv in the launch's workspace.
func (l Launch) commandSpellings(argv []string) []writtenCommand {
	spellings := []writtenCommand{{words: argv}}
	if len(argv) == 1 {
		// The digest of one word does not say whether it was a line. So it cannot
		// tell a name in quotes from a name that has quotes in it.
		if words := SplitLine(argv[0]); len(words) == 1 && words[0] != argv[0] {
			return nil
		}
		return spellings
	}
	for _, words := range append(lineCandidates(argv), l.Command) {
		candidate := l
		candidate.Command = words
		candidate.MayBeLine = true
		if slices.Equal(candidate.Argv(), argv) {
			spellings = append(spellings, writtenCommand{words: words, isLine: true})
		}
	}
	return spellings
}

// People write a few words before a list of arguments, as in "uv run", or else all of them.
const mostWordsBeforeArgs = 3

// lineCandidates returns argv with more and more of its first words joined into a line.
func lineCandidates(argv []string) [][]string {
	var candidates [][]string
	for length := 1; length <= len(argv); length++ {
		if length > mostWordsBeforeArgs && length < len(argv) {
			continue
		}
		for _, line := range lineSpellings(argv[:length]) {
			candidates = append(candidates, append([]string{line}, argv[length:]...))
		}
	}
	return candidates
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

// A client's config is looked for in the working folder and this many folders above it.
const mostFoldersUp = 3

// workspacesFor returns the workspaces from which the launch could run unchanged.
func (l Launch) workspacesFor(target string, others []string) []string {
	workspaces := []string{l.Workspace}
	if !slices.ContainsFunc(l.references(), dependsOnWorkspace) {
		workspaces = append(workspaces, l.ProjectDir)
		workspaces = append(workspaces, others...)
		for range mostFoldersUp + 1 {
			workspaces = append(workspaces, target)
			target = filepath.Dir(target)
		}
	}
	for i, workspace := range workspaces {
		workspaces[i] = absolute(workspace)
	}
	slices.Sort(workspaces)
	return slices.DeleteFunc(slices.Compact(workspaces), l.hasAmbiguousName)
}

// dependsOnWorkspace reports whether a reference may stand for something else in another workspace.
func dependsOnWorkspace(name string) bool {
	isClaudes := name == "CLAUDE_PLUGIN_ROOT" || name == "CLAUDE_PROJECT_DIR"
	return isWorkspaceVariable(name) || isClaudes || strings.HasPrefix(name, filePrefix)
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

// dirSpellings returns the ways to write the target as a folder in the launch's workspace.
func (l Launch) dirSpellings(target string) []string {
	var dirs []string
	for _, dir := range l.dirCandidates(target) {
		candidate := l
		candidate.Dir = dir
		if reached, err := candidate.WorkingDir(); err == nil && reached == target {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// dirCandidates returns the usual ways to name a folder. Not all of them need lead to the target.
func (l Launch) dirCandidates(target string) []string {
	dirs := []string{l.Dir}
	if slices.ContainsFunc(References(l.Dir), isFromEnvironment) {
		return dirs // Such a folder may be another one on the next run.
	}
	dirs = append(dirs, target)
	home, _ := os.UserHomeDir()
	if relative, ok := below(home, target); ok {
		dirs = append(dirs, "~/"+relative, "${userHome}/"+relative)
	}
	if l.Workspace == target {
		return append(dirs, "", ".", "${workspaceFolder}")
	}
	if relative, err := filepath.Rel(l.Workspace, target); err == nil {
		relative = filepath.ToSlash(relative)
		dirs = append(dirs, relative, "./"+relative, "${workspaceFolder}/"+relative)
	}
	return dirs
}

// isFromEnvironment tells a variable of the user from a name that editors define.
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
