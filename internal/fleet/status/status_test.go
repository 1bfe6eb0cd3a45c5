package status

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/project"
	"github.com/ssx-mcp/ssx/manifest"
)

func read(p *project.Project, stateDirs ...string) report.Status {
	loaded, err := config.Load("ssx.yaml")
	p.Must(err)
	view, err := Read(loaded, Options{Options: p.Options(), StateDirs: stateDirs})
	p.Must(err)
	return view.Status(nil)
}

// recordClean saves a clean check of each server against its pin.
func recordClean(p *project.Project, dir string) Records {
	records := Records{}
	for _, row := range read(p).Servers {
		records[row.Name] = Record{Time: time.Now(), State: review.Clean, Pin: row.Pin.Digest}
	}
	p.Must(records.save(dir))
	return records
}

func TestWhatEndsACleanState(t *testing.T) {
	inOtherFolder := func(state review.State, fromNow time.Duration) func(*project.Project, Record) {
		return func(p *project.Project, record Record) {
			record.State = state
			record.Time = record.Time.Add(fromNow)
			p.Must(Records{"a": record}.save("other"))
		}
	}
	for _, test := range []struct {
		name   string
		change func(p *project.Project, record Record)
		want   report.ServerState
	}{
		{"nothing", func(*project.Project, Record) {}, report.Clean},
		{"an earlier drift in another folder", inOtherFolder(review.Drift, -time.Second), report.Clean},
		{"a later drift in another folder", inOtherFolder(review.Drift, time.Second), report.Drift},
		{"a record from the future", inOtherFolder(review.Clean, time.Hour), report.Unchecked},
		{"a revoked key", func(p *project.Project, _ Record) {
			p.Write("key.pub", "@revoked %s", fixture.Read(t, "key.pub"))
		}, report.Untrusted},
		{"an edited pin", func(p *project.Project, _ Record) {
			p.Write("manifests/a.json", "%s", strings.Replace(string(fixture.Read(t, "manifests/a.json")), "note", "memo", 1))
		}, report.Untrusted},
		{"a removed pin", func(p *project.Project, _ Record) { p.Must(os.Remove("manifests/a.json")) }, report.Unpinned},
		{"an unreadable pin", func(p *project.Project, _ Record) {
			p.Must(os.Remove("manifests/a.json"))
			p.Must(os.Mkdir("manifests/a.json", 0o700))
		}, report.Unreachable},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := project.New(t)
			p.Write("ssx.yaml", "servers: {a: {url: %q}}", p.Serve("a.json", `[{"name":"add","description":"Add a note."}]`))
			p.Pin()
			test.change(p, recordClean(p, "first")["a"])
			for _, dirs := range [][]string{{"first", "other"}, {"other", "first"}} {
				if row := read(p, dirs...).Servers[0]; row.State != test.want {
					t.Errorf("with %s, got %+v", dirs, row)
				}
			}
		})
	}
}

func TestWithheldToolsAreCountedUntilThePinApprovesThem(t *testing.T) {
	p := project.New(t)
	p.Write("ssx.yaml", "servers: {a: {url: %q}}", p.Serve("a.json", `[{"name":"add"}]`))
	p.Pin()
	loaded, err := fleet.Load(p.Options())
	p.Must(err)
	launches, err := loaded.Servers[0].Launches()
	p.Must(err)
	store := loaded.Servers[0].Withheld(launches, read(p).Servers[0].Pin.Version)
	p.Must(store.Add([]manifest.Definition{
		{"name": "add"}, {"name": "find"}, {"name": "find", "description": "Another form."}, {"name": "drop"},
	}))

	current := read(p)
	if text := current.Text(report.Style{}); !strings.Contains(text, "guard has withheld 2 tools; review that with ssx pin a\n") {
		t.Errorf("got:\n%s", text)
	}
	if text := current.JSON(); !strings.Contains(text, `"withheld": 2`) {
		t.Errorf("got:\n%s", text)
	}

	p.Must(Records{"a": {Time: time.Now(), State: review.Clean, Pin: current.Servers[0].Pin.Digest, Version: "later"}}.save(".ssx"))
	if row := read(p).Servers[0]; row.Withheld != 0 {
		t.Errorf("once the server has another version, got %+v", row)
	}

	p.Write(store.Path, "{")
	if warnings := read(p).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "withheld from a is not known") {
		t.Errorf("with a damaged file, got the warnings %q", warnings)
	}
}

// Each server has 20 tools of about 1 KB, and an entry in a client's config that goes through guard.
func BenchmarkStatusOf1000Servers(b *testing.B) {
	p := project.New(b)
	var tools, entries []string
	for i := range 20 {
		const property = `{"type":"string","description":"One of the fields by which the notes of a folder are chosen."}`
		var properties []string
		for j := range 8 {
			properties = append(properties, fmt.Sprintf(`"field%d":%s`, j, property))
		}
		tools = append(tools, fmt.Sprintf(`{"name":"tool%d","description":%q,"inputSchema":{"type":"object","properties":{%s}}}`,
			i, strings.Repeat("It finds notes. ", 15), strings.Join(properties, ",")))
	}
	url := p.Serve("tools.json", "["+strings.Join(tools, ",")+"]")
	for i := range 1000 {
		entries = append(entries, fmt.Sprintf(`"s%d": {"command": "ssx", "args": ["guard", "manifests/s%[1]d.json", %q]}`, i, url))
	}
	p.Write(".mcp.json", `{"mcpServers": {%s}}`, strings.Join(entries, ",\n"))
	p.Write("ssx.yaml", "import: [.mcp.json]")
	p.Pin()
	recordClean(p, ".ssx")
	for b.Loop() {
		if text := read(p).Text(report.Style{}); !strings.HasSuffix(text, "1000 servers: 1000 clean.\n") {
			b.Fatal(text)
		}
	}
}
