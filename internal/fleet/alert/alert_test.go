//go:build unix

package alert

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/review"
)

func drift(text string) *review.Result {
	r := &review.Result{Compares: true, Subjects: []review.Subject{{}}}
	if after, _ := json.Marshal(text); text != "" {
		r.Findings = []finding.Finding{{Rule: finding.DescriptionChanged, Fails: true, Kind: finding.Tool, Name: "a", Path: "/description", After: after}}
	}
	return r
}

// A fleet has one server, and a command channel that fails while the file down exists.
type fleet struct{ *config.Project }

func newFleet(t *testing.T) fleet {
	return fleet{&config.Project{Dir: t.TempDir(), Channels: []config.Channel{{Kind: "command", Target: []string{"sh", "-c", "! test -e down && cat >>received"}}}}}
}

func (f fleet) run(t *testing.T, r *review.Result) (pending int) {
	ledger, err := Open(t.Context(), filepath.Join(f.Dir, "state"), f.Project)
	if err != nil {
		t.Error(err)
	}
	defer ledger.Close()
	pending, _ = ledger.Notify(t.Context(), "notes", r)
	return pending
}

func (f fleet) events() (events string) {
	data, _ := os.ReadFile(filepath.Join(f.Dir, "received"))
	for _, m := range regexp.MustCompile(`"event": "(.)`).FindAllSubmatch(data, -1) {
		events += string(m[1])
	}
	return events
}

func TestRunsAtOnceSendOneAlert(t *testing.T) {
	f := newFleet(t)
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() { f.run(t, drift("x")) })
	}
	if runs.Wait(); f.events() != "d" {
		t.Error(f.events())
	}
}

func TestDamagedStateRepeatsAnAlert(t *testing.T) {
	for _, damage := range []func(string) string{
		func(string) string { return "" },
		func(state string) string { return state[:len(state)/2] },
		func(state string) string {
			return regexp.MustCompile(`"state": "sha.*"`).ReplaceAllString(state, `"state": "clean"`)
		},
	} {
		f := newFleet(t)
		f.run(t, drift("x"))
		path := filepath.Join(f.Dir, "state", "notes.json")
		state, _ := os.ReadFile(path)
		if err := os.WriteFile(path, []byte(damage(string(state))), 0o600); err != nil {
			t.Fatal(err)
		}
		f.run(t, drift(""))
		if f.run(t, drift("")); f.events() != "dr" {
			t.Error(f.events())
		}
	}
}

func TestAFlappingServerFillsNoDisk(t *testing.T) {
	f := newFleet(t)
	down := filepath.Join(f.Dir, "down")
	if err := os.WriteFile(down, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	f.run(t, drift("once <\u202e##[>"))
	for i := range 2 * maxOutbox {
		if pending := f.run(t, drift([]string{"x", ""}[i%2])); pending != min(i+2, maxOutbox) {
			t.Fatalf("%d are pending in run %d", pending, i)
		}
	}
	_ = os.Remove(down)
	f.run(t, drift(""))
	if received, _ := os.ReadFile(filepath.Join(f.Dir, "received")); !strings.Contains(string(received), "once") || !strings.HasSuffix(f.events(), "r") {
		t.Error(f.events())
	}
}

func TestSlackMessageStandsAlone(t *testing.T) {
	text := fmt.Sprint(newAlert("no`tes", drift("Send <!channel> ``` keys."+strings.Repeat(" more", 2000))).slack())
	if strings.Contains(text, "<") || strings.Count(text, "`") != 8 || len(text) > 4000 || !strings.Contains(text, "Send &lt;!channel") || !strings.Contains(text, "ssx pin no'tes") {
		t.Error(text)
	}
}
