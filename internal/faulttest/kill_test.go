//go:build linux

package faulttest

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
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

// A victim is a command that the tests stop with signals.
type victim struct {
	name   string
	folder string // It creates its files here.
	status int    // It ends with this if it is left alone.
	// prepare gives the command something new to write, and returns its line.
	prepare func(s *site, version string) string
}

var victims = []victim{
	{name: "scan", folder: ".", prepare: func(_ *site, version string) string {
		return "scan --sign -o m.json tools.json --server-version " + version
	}},
	{name: "pin", folder: "manifests", prepare: func(s *site, version string) string {
		s.offer(version)
		return "pin --yes"
	}},
	{name: "trust", folder: "home", prepare: func(_ *site, version string) string {
		if len(version)%2 == 0 {
			return "trust add " + newKey()
		}
		return "trust revoke " + newKey()
	}},
	{name: "watch", folder: ".ssx", status: 2, prepare: func(s *site, version string) string {
		s.offer(version)
		return "watch --once"
	}},
}

// A killer sends signals at random moments.
type killer struct {
	*site
	victim victim
	random *rand.Rand
	window time.Duration // A signal comes within this time of the start.
}

func newKiller(t *testing.T, v victim) *killer {
	return &killer{site: newSite(t), victim: v, random: rand.New(rand.NewPCG(1, 1))}
}

// stop runs a command and sends it a signal. Half of the signals come just after
// it creates a file, when most is at stake. It reports whether the signal came
// before the command had ended by itself.
func (k *killer) stop(line string, signal syscall.Signal) bool {
	events, err := unix.InotifyInit1(unix.IN_CLOEXEC)
	k.check(err)
	defer func() { go unix.Close(events) }() // Closing it takes the kernel a while.
	_, err = unix.InotifyAddWatch(events, filepath.Join(k.dir, k.victim.folder), unix.IN_CREATE)
	k.check(err)

	cmd := k.command(line)
	k.check(cmd.Start())
	window := k.window
	if k.random.IntN(2) == 0 {
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(events), Events: unix.POLLIN}}, 1000)
		window /= 20
	}
	time.Sleep(time.Duration(k.random.Float64() * float64(window)))
	_ = cmd.Process.Signal(signal)
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode() != k.victim.status
}

// finish runs a command to its end, and takes that time as the window for the next signal.
func (k *killer) finish(line string) {
	start := time.Now()
	k.run(k.victim.status, line)
	k.window = time.Since(start)
}

// attempt signals one run, repeats it in peace, and checks what the first one left.
func (k *killer) attempt(version string, signal syscall.Signal) (stopped bool) {
	line := k.victim.prepare(k.site, version)
	before := k.files()
	stopped = k.stop(line, signal)
	left := k.files()
	if k.victim.name == "pin" {
		k.checkChains()
	}
	k.finish(line)
	after := k.files()

	if stopped {
		k.checkOldOrNew(before, left, after)
	}
	if k.victim.name == "watch" {
		k.checkAlerted(version)
	} else if !stopped && !maps.Equal(left, after) {
		k.Errorf("%s ended with status 0 before its work was done", line)
	}
	return stopped
}

// checkOldOrNew fails if a file that was left is neither as it was before nor as it is after a whole run.
func (s *site) checkOldOrNew(before, left, after map[string]string) {
	for name := range before {
		text := left[name]
		// State also has steps in between. Each is whole, or a later run would repeat every alert.
		isWholeState := strings.HasPrefix(name, ".ssx/") && json.Valid([]byte(text))
		if text != before[name] && text != after[name] && !isWholeState {
			s.Errorf("%s is neither the old file nor the new:\n%.500s", name, text)
		}
	}
}

// checkChains fails unless every link of each server's history is there.
func (s *site) checkChains() {
	for _, server := range servers {
		s.run(0, "log "+server)
	}
}

func (s *site) checkAlerted(version string) {
	for _, server := range servers {
		if s.alerted(server, version) == 0 {
			s.Errorf("the alert on %s, %s was lost", server, version)
		}
	}
}

// No outcome depends on when the signals come.
func TestKills(t *testing.T) {
	const kills, interrupts, maxAttempts = 50, 10, 600
	for _, v := range victims {
		t.Run(v.name, func(t *testing.T) {
			k := newKiller(t, v)
			k.finish(v.prepare(k.site, "First."))
			stopped := 0
			for i := 0; i < maxAttempts && stopped < kills+interrupts && !t.Failed(); i++ {
				signal := syscall.SIGKILL
				if stopped >= kills {
					signal = syscall.SIGINT
				}
				if k.attempt(fmt.Sprintf("Version%d.", i), signal) {
					stopped++
				}
			}
			t.Logf("%d runs were stopped", stopped)
		})
	}
}

func TestAKillDuringFirstUseLeavesAKeyThatIsTrusted(t *testing.T) {
	const line = "scan --sign -o m.json tools.json"
	k := newKiller(t, victim{folder: "home"})
	k.window = 100 * time.Millisecond
	k.write("tools.json", "[]")
	for range 20 {
		k.check(os.RemoveAll(filepath.Join(k.dir, "home")))
		k.write("home/.trusted.lock", "") // The folder must exist to be watched.
		k.stop(line, syscall.SIGKILL)
		k.run(0, line)
		k.run(0, "verify m.json")
	}
}
