package clients

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A File is a client's config on disk.
type File struct {
	Client string
	Path   string
}

// Locate returns the client configs in a project's folder and, if asked, the
// user's own. It reads none of them.
func Locate(projectDir string, includeUser bool) []File {
	var files []File
	for _, c := range table {
		globs := c.projectFiles
		if includeUser {
			globs = slices.Concat(c.projectFiles, c.userFiles)
		}
		for _, glob := range globs {
			for _, path := range filesMatching(projectDir, glob) {
				files = append(files, File{Client: c.name, Path: path})
			}
		}
	}
	return files
}

// filesMatching returns the files that one glob of the table finds.
func filesMatching(projectDir, glob string) []string {
	base, pattern := splitGlob(projectDir, glob)
	if base == "" {
		return nil
	}
	var paths []string
	for _, path := range expand(base, pattern) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			continue
		}
		// A folder of configs may also hold notes and backups.
		isConfig := slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path))
		if isConfig || !strings.HasSuffix(pattern, "*") {
			paths = append(paths, path)
		}
	}
	return paths
}

// expand returns the paths below a folder that fit a pattern. A plain path that
// cannot be looked at counts, so that reading it says why.
func expand(base, pattern string) []string {
	if !strings.Contains(pattern, "*") {
		path := filepath.Join(base, pattern)
		if !mayExist(path) {
			return nil
		}
		return []string{path}
	}
	names, _ := fs.Glob(os.DirFS(base), pattern) // It fails only on a bad pattern.
	for i, name := range names {
		names[i] = filepath.Join(base, name)
	}
	return names
}

// mayExist is also true of a broken link, and of a path that ssx has no permission for.
func mayExist(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// splitGlob returns the folder that a glob of the table starts from, and the rest of it.
// The folder is "" if it is that of a variable which is not set.
func splitGlob(projectDir, glob string) (base, pattern string) {
	first, rest, _ := strings.Cut(glob, "/")
	switch {
	case first == "":
		return "/", rest
	case first == "~":
		return home(), rest
	case first == "APP":
		app, _ := os.UserConfigDir()
		return app, rest
	case first[0] == '$':
		return os.Getenv(first[1:]), rest
	}
	return projectDir, glob
}

func home() string {
	dir, _ := os.UserHomeDir()
	return dir
}

func absolute(path string) string {
	full, _ := filepath.Abs(path) // It fails only if the current folder is gone.
	return full
}

// A scope says where the entries of a config apply.
type scope struct {
	workspace string
	// everywhere is set for a user's own config, which applies in any folder.
	// The workspace is then the project's folder, which is where ssx runs them.
	everywhere bool
}

// identify tells a file's client and scope by the end of its path.
func identify(clients []client, path, projectDir string) (client, scope) {
	path = absolute(path)
	for _, c := range clients {
		for _, glob := range c.projectFiles {
			folder, ok := cutPattern(path, glob)
			if ok && folder == home() {
				return c, scope{workspace: projectDir, everywhere: home() != absolute(projectDir)}
			}
			if ok {
				return c, scope{workspace: folder}
			}
		}
		for _, glob := range c.userFiles {
			base, pattern := splitGlob(projectDir, glob)
			_, fits := cutPattern(path, pattern)
			// A variable may name the file itself.
			if fits || (pattern == "" && absolute(base) == path) {
				return c, scope{workspace: projectDir, everywhere: true}
			}
		}
	}
	return unknownClient, scope{workspace: projectDir}
}

// cutPattern reports whether a path ends in the pattern, and returns the folder before that.
func cutPattern(path, pattern string) (folder string, ok bool) {
	parts := strings.Split(filepath.ToSlash(path), "/")
	cut := max(len(parts)-1-strings.Count(pattern, "/"), 0)
	ok, _ = filepath.Match(pattern, strings.Join(parts[cut:], "/"))
	folder = cmp.Or(strings.Join(parts[:cut], "/"), "/")
	return filepath.FromSlash(folder), ok
}

// IsUsersOwn reports whether a config is one of the user's or the system's, and not a project's.
func IsUsersOwn(path, projectDir string) bool {
	_, s := identify(table, path, projectDir)
	return s.everywhere
}
