//go:build linux

package faulttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// onDisk wraps a command so that it runs in a copy of the site, on a small disk of its own. The
// script runs first, to spoil that disk. The status is 99 if a file that was there is changed.
func onDisk(mountPoint, script string) []string {
	return []string{"unshare", "--map-root-user", "--mount", "sh", "-c", `
		site=$PWD
		mount -t tmpfs -o size=4m tmpfs "$0" && cp -a . "$0" && cd "$0" || exit 98
		` + script + `
		"$@"
		status=$?
		diff -r . "$site" | grep -v '^Only in \.' >&2 && exit 99
		exit $status`, mountPoint}
}

func TestDisksThatTakeNothing(t *testing.T) {
	mount := exec.Command("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", t.TempDir())
	if err := mount.Run(); err != nil {
		t.Skip("this user cannot mount a disk in a namespace")
	}
	for cause, script := range map[string]string{
		"no space left on device": "cat /dev/zero >filler 2>/dev/null",
		"read-only file system":   `mount -o remount,bind,ro "$0"`,
	} {
		t.Run(cause, func(t *testing.T) {
			s := newSite(t)
			s.write("new/.mcp.json", `{"mcpServers": {"a": {"command": "a"}}}`)
			disk := onDisk(t.TempDir(), script)
			s.offer("Changed.")
			for _, line := range []string{
				"scan --sign --server-version 2 -o m.json tools.json", "sign -o m.json m.json", "keygen -o key",
				"trust add " + newKey(), "trust revoke home/key.pub", "pin --yes",
				"policy init -o policy tools.json", "init --config new/ssx.yaml",
			} {
				s.expect(s.command(line, disk...), 1, cause)
			}
			// Guard goes on where it cannot keep what it withholds.
			s.expect(s.command("guard a", disk...), 0, cause)
			s.expect(s.command("pin --yes --threshold 2", disk...), 1, cause)
			// Alerts go out even where they cannot be remembered.
			s.expect(s.command("watch --once", disk...), 2, cause)
			if s.alerted("a", "Changed.") != 1 {
				t.Error(s.alerts)
			}
			s.run(2, "watch --once")
			s.offer("Pinned.")
			s.expect(s.command("watch --once", disk...), 1, cause)
		})
	}
}

func TestOutputThatTakesNothing(t *testing.T) {
	s := newSite(t)
	reader, closed, err := os.Pipe()
	s.check(err)
	s.check(reader.Close())
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	s.check(err)
	for cause, stdout := range map[string]*os.File{"broken pipe": closed, "no space left on device": full} {
		s.offer("Pinned.")
		for _, line := range []string{
			"scan tools.json", "sign m.json", "verify m.json", "diff m.json tools.json", "show m.json",
			"check m.json", "catalog m.json", "watch --once", "watch --every 1s", "trust list", "rules",
			"completion bash", "log a", "status", "--help", "scan --help", "--version", "pin --yes",
		} {
			if strings.HasPrefix(line, "pin") {
				s.offer("Changed.")
			}
			cmd := s.command(line)
			cmd.Stdout = stdout
			s.expect(cmd, 1, "cannot write the output: "+cause)
		}
		s.check(stdout.Close())
	}
}

// atOnce runs eight commands at the same time.
func (s *site) atOnce(status int, line func(i int) string) {
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() { s.run(status, line(i)) })
	}
	runs.Wait()
}

func TestRunsAtOnce(t *testing.T) {
	s := newSite(t)
	s.atOnce(0, func(i int) string { return fmt.Sprint("scan --sign -o m.json tools.json --server-version ", i) })
	s.run(0, "verify m.json")

	s.atOnce(0, func(int) string { return "trust add " + newKey() })
	if list := s.files()["home/trusted"]; strings.Count(list, "\n") != 1+8 {
		t.Error(list)
	}

	s.offer("Changed.")
	s.atOnce(2, func(int) string { return "watch --once" })
	if s.alerted("b", "Changed.") != 1 {
		t.Error(s.alerts)
	}
	s.atOnce(0, func(int) string { return "pin --yes" })
	s.run(0, "watch --once")

	// On first use, all must end up with the one key.
	s.check(os.RemoveAll(filepath.Join(s.dir, "home")))
	s.atOnce(0, func(i int) string { return fmt.Sprint("scan --sign tools.json -o ", i) })
	s.run(0, "verify --trust home/key.pub 0 1 2 3 4 5 6 7")
	s.run(0, "verify 0")
}
