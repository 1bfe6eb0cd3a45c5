//go:build linux

package faulttest

import (
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// A budget is the memory that a run gets.
type budget struct {
	mebibytes  int    // Past this, the system refuses to give more.
	gomemlimit string // This is left unset if it is empty.
}

// The docs promise that these are enough.
var (
	forTenThousandTools = budget{mebibytes: 512, gomemlimit: "350MiB"}
	forOneAtTheLimit    = budget{mebibytes: 1536, gomemlimit: "1000MiB"}
	forTwoAtTheLimit    = budget{mebibytes: 2048, gomemlimit: "1400MiB"}
)

// commandWithin prepares ssx to run within a budget.
func (s *site) commandWithin(b budget, line string) *exec.Cmd {
	s.Helper()
	if _, err := exec.LookPath("prlimit"); err != nil {
		s.Skip("there is no prlimit")
	}
	cmd := s.command(line, "prlimit", fmt.Sprint("--data=", b.mebibytes<<20))
	// Each thread takes some memory too, so the figures hold for a given number of processors.
	cmd.Env = append(cmd.Env, "GOMEMLIMIT="+b.gomemlimit, "GOMAXPROCS=2")
	return cmd
}

// runWithin expects a status within a budget. A run that is refused must name a limit.
func (s *site) runWithin(b budget, status int, line string) {
	s.Helper()
	message := ""
	if status == 1 {
		message = "limit"
	}
	s.expect(s.commandWithin(b, line), status, message)
}

func TestTenThousandToolsFit(t *testing.T) {
	s := newSite(t)
	s.write("many.json", string(fixture.Tools(10_000, false)))
	for _, line := range []string{"scan --sign -o m.json many.json", "verify m.json", "diff m.json many.json"} {
		s.runWithin(forTenThousandTools, 0, line)
	}
}

func TestARunThatExhaustsMemoryFailsAndLeavesFilesWhole(t *testing.T) {
	s := newSite(t)
	// Tiny objects take some fifty times their size, so this needs about 1 GiB.
	dense := `[{"name":"a","x":[` + strings.Repeat(`{"":0},`, 3_000_000) + "0]}]"
	s.write("dense.json", dense)
	s.write("dense-manifest.json", strings.Replace(s.files()["m.json"], "{", `{"pqc_signatures":`+dense+",", 1))
	before := s.files()
	for _, b := range []budget{{mebibytes: 192}, {mebibytes: 192, gomemlimit: "128MiB"}} {
		for _, line := range []string{
			"scan --sign -o m.json dense.json",
			"sign -o m.json dense-manifest.json",
			"verify dense-manifest.json",
			"diff m.json dense.json",
		} {
			cmd := s.commandWithin(b, line)
			err := cmd.Run()
			stderr := fmt.Sprint(cmd.Stderr)
			// Go words this in several ways, each with a trace of its runtime.
			if err == nil || !strings.Contains(stderr, "runtime.") {
				t.Errorf("%s: want it to run out of memory, got %v: %.500s", line, err, stderr)
			}
			if !maps.Equal(s.files(), before) {
				t.Fatalf("%s changed a file", line)
			}
		}
	}
	s.runWithin(budget{mebibytes: 192}, 0, "verify m.json")
}
