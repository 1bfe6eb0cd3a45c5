package launch

import (
	"os"
	"path/filepath"
	"strings"
)

// Resolve returns where a path from a config leads. A relative one starts at
// dir, and one that opens with ~/ at the user's home.
func Resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Portable names a path from dir or from the user's home, if it lies in one of
// them. The name then holds in another checkout, and for another user.
func Portable(dir, path string) string {
	path = absolute(path)
	if relative, ok := below(absolute(dir), path); ok {
		return relative
	}
	home, _ := os.UserHomeDir()
	if relative, ok := below(home, path); ok {
		return "~/" + relative
	}
	return filepath.ToSlash(path)
}

// below returns the way from dir down to path, with forward slashes.
func below(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return filepath.ToSlash(relative), true
}

func absolute(path string) string {
	full, _ := filepath.Abs(path) // It fails only if the current folder is gone.
	return full
}
