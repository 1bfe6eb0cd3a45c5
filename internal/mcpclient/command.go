package mcpclient

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// commandFor builds a server's command. Its own variables come last, so they win over inherited ones.
func commandFor(server Server) *exec.Cmd {
	cmd := exec.Command(findProgram(server), server.Command[1:]...)
	cmd.Dir = server.Dir
	cmd.Env = append(Inherited(server.Inherit), server.Env...)
	return cmd
}

// Inherited is the environment less what would let a process sign, and less
// what keep, if it is set, turns down.
func Inherited(keep func(name string) bool) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		if allowsSigning(name) {
			return true
		}
		return keep != nil && !keep(name)
	})
}

// allowsSigning disregards case, as Windows does in the names of variables.
func allowsSigning(name string) bool {
	name = strings.ToUpper(name)
	return strings.HasPrefix(name, "SSX_") || name == "SSH_AUTH_SOCK"
}

// findProgram looks in the server's own PATH, if it is given one, as clients do.
// Failing that it returns the name as it is, for os/exec to look up.
func findProgram(server Server) string {
	program := server.Command[0]
	if filepath.Base(program) != program {
		return program
	}
	for _, dir := range searchPath(server.Env) {
		found, err := exec.LookPath(filepath.Join(dir, program))
		if err == nil && filepath.IsAbs(dir) {
			return found
		}
	}
	return program
}

// searchPath returns the folders in the PATH among some variables.
func searchPath(env []string) []string {
	var dirs []string
	for _, variable := range env {
		if path, ok := strings.CutPrefix(variable, "PATH="); ok {
			dirs = append(dirs, filepath.SplitList(path)...)
		}
	}
	return dirs
}

// explainStartError tells a missing folder from a missing program, since both give the same error.
func explainStartError(server Server, err error) error {
	if server.Dir != "" {
		if _, dirErr := os.Stat(server.Dir); dirErr != nil {
			return fmt.Errorf("its folder: %w", dirErr)
		}
	}
	if !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot run it: %w", err)
	}
	if strings.Contains(server.Command[0], " ") {
		return errors.New("no such program; no shell is used, so give the command and each argument as separate words")
	}
	return errors.New("no such program; install it, or give its full path")
}
