package pin_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet/pin"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/project"
)

func TestTwoPinsAtOnce(t *testing.T) {
	for name, test := range map[string]struct {
		first, second string
		wantErr       string
	}{
		"of other tools":   {first: "a", second: "b", wantErr: "another run changed manifests/notes.json"},
		"of the same tool": {first: "a", second: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			p := project.New(t)
			p.Write("ssx.yaml", "servers: {notes: {url: %q}}", p.Serve("tools.json", `[{"name":"a"},{"name":"b"}]`))
			p.Pin()
			p.Write("tools.json", `[{"name":"a","title":"New A"},{"name":"b","title":"New B"}]`)

			finishFirst := p.StartPin(test.first)
			finishSecond := p.StartPin(test.second)
			p.Must(finishFirst())
			err := finishSecond()

			if test.wantErr == "" && err != nil || test.wantErr != "" && (err == nil || !strings.Contains(err.Error(), test.wantErr)) {
				t.Errorf("the second run ends with %v, want %q", err, test.wantErr)
			}
			pinned := string(fixture.Read(t, "manifests/notes.json"))
			if !strings.Contains(pinned, "New A") || strings.Contains(pinned, "New B") {
				t.Errorf("the first run's pin is not in place:\n%s", pinned)
			}
			if entries, _ := os.ReadDir("manifests"); len(entries) != 2 {
				t.Errorf("beside the pin and its history, the folder holds %v", entries)
			}
		})
	}
}

func TestAnotherRunsPinDoesNotStandForOneThatExpires(t *testing.T) {
	p := pinned(t, 1)
	p.Write("tools.json", `[{"name":"new"}]`)
	finish := p.StartPinWith(func(options *pin.Options) { options.Lifetime = time.Hour })
	p.Pin()
	if err := finish(); err == nil || !strings.Contains(err.Error(), "another run changed") {
		t.Errorf("the run ends with %v, though the pin has no expiry", err)
	}
}

func TestTheLastToolCanBeRemovedByName(t *testing.T) {
	p := project.New(t)
	p.Write("ssx.yaml", "servers: {notes: {url: %q}}", p.Serve("tools.json", `[{"name":"only"}]`))
	p.Pin()
	p.Write("tools.json", `[]`)
	p.Must(p.StartPin("only")())
	if pinned := string(fixture.Read(t, "manifests/notes.json")); strings.Contains(pinned, "only") {
		t.Errorf("the tool is still pinned:\n%s", pinned)
	}
}
