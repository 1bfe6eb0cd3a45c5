//go:build linux

package faulttest

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func newKey() string {
	public, _, _ := ed25519.GenerateKey(nil)
	return base64.StdEncoding.EncodeToString(public)
}

// stop runs a command and sends it a signal: by turns at any moment within a
// time, and just after it creates a file in a folder, when most is at stake. It
// reports whether the signal came before the command had ended by itself.
func (s *site) stop(line string, status int, signal syscall.Signal, folder string, within time.Duration, random *rand.Rand) bool {
	events, err := unix.InotifyInit1(unix.IN_CLOEXEC)
	s.check(err)
	defer func() { go unix.Close(events) }() // closing it takes the kernel a while
	_, err = unix.InotifyAddWatch(events, filepath.Join(s.dir, folder), unix.IN_CREATE)
	s.check(err)
	cmd := s.command(line)
	s.check(cmd.Start())
	if random.IntN(2) == 0 {
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(events), Events: unix.POLLIN}}, 1000)
		within /= 20
	}
	time.Sleep(time.Duration(random.Float64() * float64(within)))
	_ = cmd.Process.Signal(signal)
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode() != status
}

// Each command is stopped by 50 kills and by 10 Ctrl-Cs. No outcome depends on when they come.
func TestKills(t *testing.T) {
	for name, c := range map[string]struct {
		folder  string
		status  int
		prepare func(s *site, version string) (line string)
	}{
		"scan": {".", 0, func(_ *site, version string) string {
			return "scan --sign -o m.json tools.json --server-version " + version
		}},
		"pin": {"manifests", 0, func(s *site, version string) string { s.offer(version); return "pin --yes" }},
		"trust": {"home", 0, func(_ *site, version string) string {
			return []string{"trust add ", "trust revoke "}[len(version)%2] + newKey()
		}},
		"watch": {".ssx", 2, func(s *site, version string) string { s.offer(version); return "watch --once" }},
	} {
		t.Run(name, func(t *testing.T) {
			s, random := newSite(t), rand.New(rand.NewPCG(1, 1))
			start := time.Now()
			s.run(c.status, c.prepare(s, "First."))
			took, signals, changed := time.Since(start), 0, 0
			for attempt := 0; signals < 60 && attempt < 600 && !t.Failed(); attempt++ {
				version, signal := fmt.Sprintf("Version%d.", attempt), syscall.SIGKILL
				if signals >= 50 {
					signal = syscall.SIGINT
				}
				line, before := c.prepare(s, version), s.files()
				stopped := s.stop(line, c.status, signal, c.folder, took, random)
				left := s.files()
				start = time.Now()
				s.run(c.status, line)
				took = time.Since(start)
				if stopped {
					signals++
					changed += s.oldOrNew(before, left, s.files())
				} else if name != "watch" && s.oldOrNew(s.files(), left, nil) > 0 {
					t.Errorf("%s ended with status 0 before its work was done", line)
				}
				for _, server := range servers {
					if name == "watch" && s.alerted(server, version) == 0 {
						t.Errorf("the alert on %s, %s was lost", server, version)
					}
				}
			}
			t.Logf("%d signals, after which %d files were already new", signals, changed)
		})
	}
}

// oldOrNew returns how many of the files that were left are not the old ones.
func (s *site) oldOrNew(old, left, fresh map[string]string) (changed int) {
	for name := range old {
		// State also has steps in between. Each is whole, or a later run would repeat every alert.
		if left[name] != old[name] && left[name] != fresh[name] && (!strings.HasPrefix(name, ".ssx/") || !json.Valid([]byte(left[name]))) {
			s.Errorf("%s is neither the old file nor the new:\n%.500s", name, left[name])
		}
		if left[name] != old[name] {
			changed++
		}
	}
	return changed
}

func TestAKillDuringFirstUseLeavesAKeyThatIsTrusted(t *testing.T) {
	s, random := newSite(t), rand.New(rand.NewPCG(1, 1))
	s.write("tools.json", "[]")
	for range 20 {
		s.check(os.RemoveAll(filepath.Join(s.dir, "home")))
		s.write("home/.trusted.lock", "")
		s.stop("scan --sign -o m.json tools.json", 0, syscall.SIGKILL, "home", 100*time.Millisecond, random)
		s.run(0, "scan --sign -o m.json tools.json")
		s.run(0, "verify m.json")
	}
}
