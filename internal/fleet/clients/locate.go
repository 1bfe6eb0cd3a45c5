package clients

import (
	"cmp"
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
	names, _ := fs.Glob(os.DirFS(base), pattern) // It fails only on a bad pattern.
	var paths []string
	for _, name := range names {
		path := filepath.Join(base, name)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			continue
		}
		// A folder of configs may also hold notes and backups.
		isConfig := slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name))
		if isConfig || !strings.HasSuffix(pattern, "*") {
			paths = append(paths, path)
		}
	}
	return paths
}

// splitGlob returns the folder that a glob of the table starts from, and the rest of it.
func splitGlob(projectDir, glob string) (base, pattern string) {
	if rest, ok := strings.CutPrefix(glob, "~/"); ok {
		home, _ := os.UserHomeDir()
		return home, rest
	}
	if rest, ok := strings.CutPrefix(glob, "APP/"); ok {
		app, _ := os.UserConfigDir()
		return app, rest
	}
	return projectDir, glob
}

// A scope says where the entries of a config apply.
type scope struct {
	workspace string
	// everywhere is set for a user's own config, which applies in any folder.
	// The workspace is then the project's folder, which is where ssx runs them.
	everywhere bool
}

// identify tells a file's client and scope by the end of its path.
func identify(path, projectDir string) (client, scope) {
	path, _ = filepath.Abs(path)
	project, _ := filepath.Abs(projectDir)
	home, _ := os.UserHomeDir()
	for _, c := range table {
		for _, glob := range c.projectFiles {
			folder, ok := cutPattern(path, glob)
			if ok && folder == home {
				return c, scope{workspace: projectDir, everywhere: home != project}
			}
			if ok {
				return c, scope{workspace: folder}
			}
		}
		for _, glob := range c.userFiles {
			_, pattern := splitGlob(projectDir, glob)
			if _, ok := cutPattern(path, pattern); ok {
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
