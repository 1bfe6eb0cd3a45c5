package protect

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// Program returns the full path by which clients can start this ssx for a project in a folder.
// It fails if that path will not last.
func Program(projectDir string) (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	program := running
	// A package manager's link outlasts an upgrade, and the file behind it does not.
	for _, name := range []string{os.Args[0], "ssx"} {
		if path, err := exec.LookPath(name); err == nil && isSameFile(path, running) {
			program, _ = filepath.Abs(path)
		}
	}
	if err := checkLasts(running, projectDir); err != nil {
		return "", err
	}
	if !clients.IsSSX(program) {
		return "", fmt.Errorf("an entry that starts %s would not be known for a guard; name that file ssx", program)
	}
	return program, checkLasts(program, projectDir)
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// These are the folders in which go run, npx, bunx, pnpm dlx and uvx keep what they run.
var cacheFolder = lazy.Regexp(`/(go-build\d*|[0-9a-f]{64}-d|_npx|bunx-[^/]*|dlx(-[^/]*)?|archive-v\d+)/`)

// checkLasts lets a temporary ssx pass for a temporary project, which is gone when it is.
func checkLasts(program, projectDir string) error {
	isCached := cacheFolder().MatchString(filepath.ToSlash(program))
	if isCached || isTemporary(program) && !isTemporary(projectDir) {
		return fmt.Errorf("this ssx is %s, which will not last, and your clients would lose their servers with it; "+
			"install ssx, and run that one", program)
	}
	return nil
}

func isTemporary(path string) bool {
	path = realPath(path)
	for _, dir := range []string{os.TempDir(), "/tmp", "/var/tmp"} {
		if relative, err := filepath.Rel(realPath(dir), path); err == nil && filepath.IsLocal(relative) {
			return true
		}
	}
	return false
}

// realPath follows links as far as it can.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // It fails only if the current folder is gone.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
