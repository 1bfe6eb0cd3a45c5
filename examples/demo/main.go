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

var steps = []struct {
	command string
	status  int
}{
	{"keygen -o release", 0},
	{"scan --sign --key release -o notes.json -- ./notes", 0},
	{"verify --trust release.pub notes.json", 0},
	{"diff --trust release.pub notes.json -- ./notes", 0},
	{"diff --trust release.pub notes.json -- ./notes -changed", 2},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	dir, err := os.MkdirTemp("", "ssx-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	build := exec.CommandContext(ctx, "go", "build", "-o", dir, "github.com/ssx-mcp/ssx", "github.com/ssx-mcp/ssx/examples/notes")
	if build.Stderr = os.Stderr; build.Run() != nil {
		return fmt.Errorf("cannot build ssx and the sample server: %v", build.ProcessState)
	}
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SSX_") })
	for _, step := range steps {
		_, _ = fmt.Fprintf(out, "\n$ ssx %s\n", step.command)
		ssx := exec.CommandContext(ctx, filepath.Join(dir, "ssx"), strings.Fields(step.command)...)
		ssx.Dir, ssx.Env, ssx.Stdout, ssx.Stderr = dir, append(slices.Clip(env), "SSX_HOME="+dir), out, out
		if err := ssx.Run(); ssx.ProcessState.ExitCode() != step.status {
			return fmt.Errorf("ssx %s did not exit with %d: %v", step.command, step.status, err) //nolint:errorlint // err may be nil
		}
	}
	return nil
}
