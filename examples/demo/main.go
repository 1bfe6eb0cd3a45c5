// Command demo scans, signs and verifies the sample server, then changes it and
// shows the drift. It works in a temporary folder, which it removes.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

// A step is the arguments of one run of ssx, and the exit status that it should have.
type step struct {
	command string
	status  int
}

var steps = []step{
	{command: "keygen -o release", status: 0},
	{command: "scan --sign --key release -o notes.json -- ./notes", status: 0},
	{command: "verify --trust release.pub notes.json", status: 0},
	{command: "diff --trust release.pub notes.json -- ./notes", status: 0},
	{command: "diff --trust release.pub --format summary notes.json -- ./notes -changed", status: 2},
}

func main() {
	// Catching Ctrl-C lets the folder be removed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	dir, err := os.MkdirTemp("", "ssx-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := build(ctx, dir); err != nil {
		return fmt.Errorf("cannot build ssx and the sample server: %w", err)
	}
	for _, step := range steps {
		if err := step.run(ctx, dir, out); err != nil {
			return err
		}
	}
	return nil
}

func build(ctx context.Context, dir string) error {
	const module = "github.com/ssx-mcp/ssx"
	cmd := exec.CommandContext(ctx, "go", "build", "-o", dir, module, module+"/examples/notes")
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

// run shows the command and its output, as a terminal would.
func (s step) run(ctx context.Context, dir string, out io.Writer) error {
	_, _ = fmt.Fprintf(out, "\n$ ssx %s\n", s.command)
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "ssx"), strings.Fields(s.command)...)
	cmd.Dir = dir
	cmd.Env = environment(dir)
	cmd.Stdout = out
	cmd.Stderr = out
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return fmt.Errorf("cannot run ssx: %w", err)
	}
	if cmd.ProcessState.ExitCode() != s.status {
		return fmt.Errorf("ssx %s did not exit with %d: %v", s.command, s.status, cmd.ProcessState)
	}
	return nil
}

// environment keeps the demo away from the user's own keys and trust list.
func environment(home string) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "SSX_")
	})
	return append(env, "SSX_HOME="+home)
}
