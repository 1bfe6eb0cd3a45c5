package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	_ "github.com/ssx-mcp/ssx/internal/cli" // so that a change to ssx outdates go test's cache
)

var installed = flag.String("ssx", "", "run the guides with the ssx in this `folder`, and build none")

func TestTheGuidesPrintWhatTheyShow(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS != "linux" {
		t.Skip("the guides are for a Linux shell with git")
	}
	const module = "github.com/ssx-mcp/ssx"
	bin := t.TempDir()
	build := exec.Command("go", "build", "-buildvcs=false", "-o", bin, module+"/examples/notes")
	path := bin + ":" + os.Getenv("PATH")
	if *installed == "" {
		build.Args = append(build.Args, module)
	} else {
		path = *installed + ":" + path
	}
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	pages, err := filepath.Glob("../../docs/guides/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("there are no guides: %v", err)
	}
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			shell := exec.Command("bash")
			shell.Dir = t.TempDir()
			shell.Env = []string{"HOME=" + t.TempDir(), "PATH=" + path}
			if err := check(page, shell); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestMatches(t *testing.T) {
	for _, test := range []struct {
		shown, printed string
		want           bool
	}{
		{"by SHA256:…\nDone.", "by SHA256:abc\nmore\nDone.\n", true},
		{"1 tool", "1 tools", false},
		{"a.c", "abc", false},
		{"", "an error", false},
	} {
		if got := matches(test.shown, test.printed); got != test.want {
			t.Errorf("%q against %q: got %v", test.shown, test.printed, got)
		}
	}
}
