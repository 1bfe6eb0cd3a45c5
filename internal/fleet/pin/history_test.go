package pin_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/pin"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/project"
)

// pinned returns a project whose one server has been pinned so many times.
func pinned(t testing.TB, times int) *project.Project {
	p := project.New(t)
	p.Write("ssx.yaml", "servers: {notes: {url: %q}}", p.Serve("tools.json", "[]"))
	for i := range times {
		p.Write("tools.json", `[{"name":"find","description":"Version %d.","inputSchema":{"type":"object"}}]`, i)
		p.Pin()
	}
	return p
}

func admit(p *project.Project) {
	loaded, err := fleet.Load(p.Options())
	p.Must(err)
	_, err = loaded.Servers[0].Member().Admit()
	p.Must(err)
}

func links(p *project.Project) int {
	loaded, err := fleet.Load(p.Options())
	p.Must(err)
	log, err := loaded.Log(loaded.Servers[0])
	p.Must(err)
	return len(log.Links)
}

// This is why a long history costs watch and guard nothing.
func TestAPinIsAdmittedWithoutItsEarlierLinks(t *testing.T) {
	p := pinned(t, 5)
	if got := links(p); got != 5 {
		t.Fatalf("the chain has %d links", got)
	}
	earlier, err := filepath.Glob("manifests/history/notes/*.json")
	p.Must(err)
	for _, file := range earlier {
		p.Must(os.Remove(file))
	}
	admit(p)
	if got := links(p); got != 1 {
		t.Errorf("without its history, the chain has %d links", got)
	}
}

func TestAnExpiredPinCannotHideALaterOne(t *testing.T) {
	p := pinned(t, 0)
	t.Setenv("SOURCE_DATE_EPOCH", "1700000000")
	p.Must(p.PinWith(func(options *pin.Options) { options.Lifetime = time.Hour }))
	expired := fixture.Read(t, "manifests/notes.json")
	t.Setenv("SOURCE_DATE_EPOCH", "")
	p.Pin()
	p.Write("manifests/notes.json", "%s", expired)

	loaded, err := fleet.Load(p.Options())
	p.Must(err)
	log, err := loaded.Log(loaded.Servers[0])
	p.Must(err)
	if found := log.Result.Failing(); len(found) != 1 || found[0].Rule != finding.PinOutdated {
		t.Errorf("the log finds %v", found)
	}
	if err := p.StartPin()(); !errors.Is(err, review.ErrOlder) {
		t.Errorf("a new pin ends with %v", err)
	}
}

func TestAPolicyIsNotLostInSilence(t *testing.T) {
	for name, damage := range map[string]func(*project.Project){
		"a missing pin":    func(p *project.Project) { p.Must(os.Remove("manifests/notes.json")) },
		"a merge conflict": func(p *project.Project) { p.Write("manifests/notes.json", "<<<<<<< HEAD") },
	} {
		t.Run(name, func(t *testing.T) {
			p := pinned(t, 1)
			p.Write("find.yaml", "{id: find, name: Find, version: 1.0.0, description: Finds., inputs: {type: object}, outputs: {type: object}}")
			p.Must(p.PinWith(func(options *pin.Options) { options.Policy = []string{"find.yaml"} }))
			damage(p)
			p.Pin()
			if !strings.Contains(p.Log(), "is not carried over") {
				t.Errorf("nothing is said of the policy:\n%s", p.Log())
			}
		})
	}
}

func BenchmarkLongHistory(b *testing.B) {
	for _, length := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			p := pinned(b, length)
			b.Run("admit", func(b *testing.B) {
				for b.Loop() {
					admit(p)
				}
			})
			b.Run("log", func(b *testing.B) {
				for b.Loop() {
					links(p)
				}
			})
		})
	}
}
