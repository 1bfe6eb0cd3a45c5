//go:build linux

package faulttest

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
)

// listTools is all that a client says to a guard in these tests.
const listTools = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`

// needTwoSigners gives the site a second approver, and pins that both have signed.
func (s *site) needTwoSigners() {
	s.run(0, "keygen -o second")
	s.run(0, "trust add second.pub")
	s.write("ssx.yaml", "threshold: 2\n"+s.files()["ssx.yaml"])
	s.run(0, "pin --yes --key second")
}

// offerMore has every server list a tool beside the pinned one.
func (s *site) offerMore(name string) {
	s.serveTools(fmt.Sprintf(`[{"name":"find","description":"Pinned."},{"name":%q}]`, name))
}

func TestKillsAroundAWaitingPin(t *testing.T) {
	k := newKiller(t, victim{folder: "manifests"})
	k.needTwoSigners()
	for i := range 12 {
		k.offer(fmt.Sprintf("Version%d.", i))
		for _, line := range []string{"pin --yes a", "pin --yes --key second a"} {
			k.stop(line, syscall.SIGKILL)
			k.run(0, "log a")
			k.finish(line)
		}
		k.run(0, "watch --once a")
	}
	if files := k.files(); files["manifests/a.json.pending"] != "" {
		t.Error("a pin is still waiting")
	}
}

func TestKillsWhileGuardKeepsATool(t *testing.T) {
	k := newKiller(t, victim{folder: ".ssx/withheld"})
	k.offerMore("first")
	k.finish("guard a")
	for i := range 20 {
		k.offerMore(fmt.Sprint("tool", i))
		k.stop("guard a", syscall.SIGKILL)
	}
	k.offer("Pinned.")
	k.run(0, "pin --yes --pending a")
	if !strings.Contains(k.files()["manifests/a.json"], `"first"`) {
		t.Error("a tool that guard had kept was lost")
	}
}

func TestGuardsAndApproversAtOnce(t *testing.T) {
	s := newSite(t)
	s.offerMore("more")
	s.atOnce(0, func(int) string { return "guard a" })
	if kept := s.files()[".ssx/withheld/a.json"]; strings.Count(kept, `"more"`) != 1 {
		t.Error(kept)
	}

	s.offer("Pinned.")
	s.needTwoSigners()
	s.offer("Changed.")
	s.run(0, "pin --yes")
	s.atOnce(0, func(int) string { return "pin --yes --key second" })
	s.checkChains()
	s.run(0, "watch --once")
}
