package pin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ssx-mcp/ssx/internal/fleet"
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
