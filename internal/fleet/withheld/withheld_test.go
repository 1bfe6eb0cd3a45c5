package withheld

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/manifest"
)

func newStore(t testing.TB) Store {
	return Store{Path: filepath.Join(t.TempDir(), "withheld", "notes.json"), Launches: []string{"one"}}
}

func read(t *testing.T, s Store) []manifest.Definition {
	t.Helper()
	tools, err := s.Read()
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestBounds(t *testing.T) {
	var deep any = "x"
	for range 197 {
		deep = []any{deep}
	}
	for name, test := range map[string]struct {
		tool func(i int) manifest.Definition
		want int
	}{
		"many tools": {func(i int) manifest.Definition { return manifest.Definition{"name": fmt.Sprint(i)} }, maxTools},
		"many forms": {func(i int) manifest.Definition { return manifest.Definition{"name": "a", "title": fmt.Sprint(i)} }, maxFormsOfATool},
		"the same":   {func(int) manifest.Definition { return manifest.Definition{"name": "a"} }, 1},
		"no name":    {func(int) manifest.Definition { return manifest.Definition{"title": "a"} }, 0},
		"too deep":   {func(int) manifest.Definition { return manifest.Definition{"name": "a", "x": deep} }, 0},
		"large tools": {func(i int) manifest.Definition {
			return manifest.Definition{"name": fmt.Sprint(i), "title": strings.Repeat("a", 100_000)}
		}, 20},
	} {
		s := newStore(t)
		var tools []manifest.Definition
		for i := range 300 {
			tools = append(tools, test.tool(i))
		}
		if err := s.Add(tools); err != nil {
			t.Fatal(err)
		}
		if got := len(read(t, s)); got != test.want {
			t.Errorf("%s: it keeps %d, want %d", name, got, test.want)
		}
	}
}

func TestGuardsTakeTurns(t *testing.T) {
	s := newStore(t)
	s.Version = "1.1.0"
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if err := s.Add([]manifest.Definition{{"name": fmt.Sprint(i)}}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := len(read(t, s)); got != 8 {
		t.Errorf("it keeps %d", got)
	}
	rolledBack := Store{Path: s.Path, Launches: s.Launches, Version: "1.0.0"}
	if got := len(read(t, rolledBack)); got != 0 {
		t.Errorf("another version has %d", got)
	}
	s.Launches = []string{"another"}
	if got := len(read(t, s)); got != 0 {
		t.Errorf("another launch has %d", got)
	}
}

func TestADamagedFileIsNamedAndThenReplaced(t *testing.T) {
	s := newStore(t)
	s.Path = filepath.Join(t.TempDir(), "notes.json")
	if err := os.WriteFile(s.Path, []byte(`{"format": 1, "tools": [`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Read(); err == nil || !strings.Contains(err.Error(), s.Path) {
		t.Errorf("got %v", err)
	}
	if err := s.Add([]manifest.Definition{{"name": "a"}}); err != nil || len(read(t, s)) != 1 {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"format":1,"launch":"one","tools":[{"name":"a","description":null}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		saved, err := decode(data)
		if err != nil {
			return
		}
		if _, err := manifest.Build(&manifest.Surface{}, manifest.Release{ScannedAt: time.Unix(1, 0), Forms: withinBounds(saved.tools)}); err != nil {
			t.Errorf("a pin cannot hold what was kept: %v", err)
		}
	})
}
