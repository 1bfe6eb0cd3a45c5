package guard

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/project"
	"github.com/ssx-mcp/ssx/internal/trust"
	"github.com/ssx-mcp/ssx/verify"
)

const (
	twoTools    = `[{"name":"add","inputSchema":{"type":"object"}},{"name":"find","inputSchema":{"type":"object"}}]`
	oneTool     = `[{"name":"add","inputSchema":{"type":"object"}}]`
	projectFile = "servers: {notes: {url: %q, policy: policy}}"
)

func spec(tool, role string) string {
	return "id: " + tool + "\nname: Tool\nversion: 1.0.0\ndescription: A tool.\ninputs: {type: object}\noutputs: {type: object}\n" +
		"permissions: {allowed_roles: [" + role + "]}\n"
}

// outcome sums up what a guard would do now: the tools that it allows, or why it allows none.
func outcome(g *Guard) string {
	approval, err := g.current()
	if failure, ok := errors.AsType[*verify.Error](err); ok {
		return string(failure.Rule)
	}
	if errors.Is(err, enforce.ErrRestartNeeded) {
		return "restart"
	}
	if err != nil {
		return "error"
	}
	var allowed []string
	for _, decision := range approval.Decisions {
		if decision.Reason == "" {
			allowed = append(allowed, decision.Tool.Name())
		}
	}
	return strings.Join(allowed, " ")
}

// start pins a server, and guards it by name or by its manifest.
func start(t *testing.T, byName bool) (p *project.Project, url string, g *Guard) {
	p = project.New(t)
	url = p.Serve("tools.json", twoTools)
	p.Write("ssx.yaml", projectFile, url)
	p.Write("policy/add.yaml", "%s", spec("add", "writer"))
	p.Pin()
	options := Options{Options: p.Options("notes"), Caller: policy.CallerSettings{Caller: policy.Caller{Role: "writer"}}, Say: p.Say}
	if !byName {
		options.Names = nil
		options.Manifest = "manifests/notes.json"
		options.Policy = []string{"policy"}
	}
	g, err := New(options)
	p.Must(err)
	return p, url, g
}

func TestItFollowsItsFiles(t *testing.T) {
	for name, test := range map[string]struct {
		change func(p *project.Project)
		want   string
	}{
		"a new pin": {
			change: func(p *project.Project) { p.Write("tools.json", oneTool); p.Pin() },
			want:   "add",
		},
		"a revocation in the user's own list": {
			change: func(p *project.Project) {
				_, err := trust.Editor{Loader: trust.Loader{Read: document.Content}}.Revoke([]string{"key.pub"})
				p.Must(err)
			},
			want: "signer-revoked",
		},
		"an emptied trust list": {
			change: func(p *project.Project) { p.Write("key.pub", "# nobody\n") },
			want:   "signer-untrusted",
		},
		"an edit that keeps the policy's size and time": {
			change: func(p *project.Project) {
				before, err := os.Stat("policy/add.yaml")
				p.Must(err)
				p.Write("policy/add.yaml", "%s", spec("add", "reader"))
				p.Must(os.Chtimes("policy/add.yaml", before.ModTime(), before.ModTime()))
			},
			want: "find",
		},
		"a new policy file in a new folder": {
			change: func(p *project.Project) { p.Write("policy/more/find.yaml", "%s", spec("find", "reader")) },
			want:   "add",
		},
		"a damaged manifest": {
			change: func(p *project.Project) { p.Write("manifests/notes.json", "{") },
			want:   "manifest-invalid",
		},
		"a policy that is gone": {
			change: func(p *project.Project) { p.Must(os.RemoveAll("policy")) },
			want:   "error",
		},
	} {
		for mode, byName := range map[string]bool{"by name": true, "by manifest": false} {
			t.Run(name+", "+mode, func(t *testing.T) {
				p, _, g := start(t, byName)
				if got := outcome(g); got != "add find" {
					t.Fatalf("at first it allows %q", got)
				}
				test.change(p)
				if got := outcome(g); got != test.want {
					t.Errorf("got %q, want %q", got, test.want)
				}
			})
		}
	}
}

func TestUnchangedFilesKeepTheApproval(t *testing.T) {
	_, _, g := start(t, true)
	first := g.approval
	if again, err := g.current(); err != nil || again != first {
		t.Errorf("it decided again: %v", err)
	}
}

func TestAChangedLaunchNeedsARestart(t *testing.T) {
	p, url, g := start(t, true)
	p.Write("ssx.yaml", projectFile, url+"/other")
	if got := outcome(g); got != "add find" || !strings.Contains(p.Log(), "restart") {
		t.Errorf("while the running launch is still pinned, got %q and the log:\n%s", got, p.Log())
	}
	p.Pin()
	if got := outcome(g); got != "restart" {
		t.Errorf("once the new launch is pinned, got %q", got)
	}
	p.Write("ssx.yaml", projectFile, url)
	p.Pin()
	if got := outcome(g); got != "add find" {
		t.Errorf("with the running launch pinned again, got %q", got)
	}
}

func TestALaunchThatIsPinnedOnlyAfterTheStartNeedsARestart(t *testing.T) {
	p, url, _ := start(t, true)
	t.Setenv(launch.URLCarrier, url+"/other")
	g, err := New(Options{Options: p.Options("notes"), Settings: enforce.Settings{Contact: "Ann"}, Say: p.Say})
	p.Must(err)
	if got := outcome(g); got != "server-unpinned" {
		t.Errorf("while the project has another launch, got %q", got)
	}
	p.Write("ssx.yaml", projectFile, url+"/other")
	p.Pin()
	if got := outcome(g); got != "restart" {
		t.Errorf("once the client's launch is pinned, got %q", got)
	}
}

func TestTrustThatRunsOutNeedsNoChangeToAFile(t *testing.T) {
	p, _, g := start(t, false)
	end := time.Now().Add(2 * time.Second).UTC()
	p.Write("key.pub", "* valid-before=%q %s", end.Format("20060102150405Z"), fixture.Read(t, "key.pub"))
	outcome(g)
	time.Sleep(time.Until(end))
	if got := outcome(g); got != "signer-untrusted" {
		t.Errorf("got %q", got)
	}
}
