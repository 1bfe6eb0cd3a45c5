package watch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/project"
)

const (
	original = `[{"name":"add","description":"Add a note."}]`
	reworded = `[{"name":"add","description":"Add a memo."}]`
)

// A scene is a project with the pinned servers a and b, and a webhook.
type scene struct {
	*project.Project
	urlA, urlB, hook string

	mu     sync.Mutex
	alerts []string
}

func newScene(t *testing.T) *scene {
	s := &scene{Project: project.New(t)}
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var alert struct{ Server, Event string }
		if err := json.NewDecoder(r.Body).Decode(&alert); err != nil {
			t.Error(err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.alerts = append(s.alerts, alert.Server+" "+alert.Event)
	}))
	t.Cleanup(hook.Close)
	s.hook = hook.URL
	s.urlA = s.Serve("a.json", original)
	s.urlB = s.Serve("b.json", original)
	s.configure(fmt.Sprintf("url: %q", s.urlA))
	s.client(`"other": {"command": "x", "disabled": true}`)
	s.Pin()
	return s
}

func (s *scene) configure(a string) {
	s.Write("ssx.yaml", "import: [.mcp.json]\nservers: {a: {%s}, b: {url: %q}}\nalerts: [{webhook: %q}]", a, s.urlB, s.hook)
}

func (s *scene) client(entry string) { s.Write(".mcp.json", `{"mcpServers": {%s}}`, entry) }

func (s *scene) watcher() *Watcher {
	w, err := New(Options{Options: s.Options(), Shards: 1, Say: s.Say})
	s.Must(err)
	return w
}

// once runs a round, and returns its findings and the alerts that it sent.
func (s *scene) once() (findings, alerts string) {
	round, err := s.watcher().Once(context.Background())
	s.Must(err)
	s.Must(round.AlertErr)
	var found []string
	for _, f := range round.Result.Failing() {
		found = append(found, f.Server+" "+string(f.Rule))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	slices.Sort(s.alerts)
	alerts = strings.Join(s.alerts, ", ")
	s.alerts = nil
	return strings.Join(found, ", "), alerts
}

func TestARound(t *testing.T) {
	huge := `[{"name":"add","description":"` + strings.Repeat("x", 5<<20) + `"}]`
	for _, test := range []struct {
		name             string
		change           func(s *scene)
		findings, alerts string
		log              string
	}{
		{name: "nothing changes", change: func(*scene) {}},
		{
			name:     "a description changes",
			change:   func(s *scene) { s.Write("a.json", reworded) },
			findings: "a description-changed",
			alerts:   "a drift",
		},
		{
			name: "a changed launch is not run",
			change: func(s *scene) {
				s.Write("a.json", reworded)
				s.configure(fmt.Sprintf("url: %q", s.urlA+"/other"))
			},
			findings: "a server-unpinned",
			alerts:   "a untrusted",
		},
		{
			name:     "another server's manifest is put in place",
			change:   func(s *scene) { s.Must(os.Rename("manifests/b.json", "manifests/a.json")) },
			findings: "a release-mismatch, b server-unpinned",
			alerts:   "a untrusted, b untrusted",
		},
		{
			name: "a huge list fails its own server only",
			change: func(s *scene) {
				s.Write("a.json", "%s", huge)
				s.Write("b.json", reworded)
			},
			findings: "a server-unreachable, b description-changed",
			alerts:   "a unreachable, b drift",
		},
		{
			name: "a small list of countless parts fails whatever is waived",
			change: func(s *scene) {
				s.Write("a.json", `[{"name":"add","%s":[%s0]}]`, strings.Repeat("k", 100_000), strings.Repeat("0,", 1000))
				s.configure(fmt.Sprintf("url: %q, ignore: ['*:/'], fail_on: [risky]", s.urlA))
			},
			findings: "a too-many-parts",
			alerts:   "a drift",
		},
		{
			name: "countless parts that are pinned pass",
			change: func(s *scene) {
				s.Write("a.json", `[{"name":"add","%s":[%s0]}]`, strings.Repeat("k", 100_000), strings.Repeat("0,", 1000))
				s.Pin()
			},
		},
		{
			name: "a huge list that is pinned passes",
			change: func(s *scene) {
				s.Write("a.json", "%s", huge)
				s.Pin()
			},
		},
		{
			name:   "the client has the same launch",
			change: func(s *scene) { s.client(fmt.Sprintf(`"a": {"url": %q}`, s.urlA)) },
		},
		{
			name:   "the client runs guard",
			change: func(s *scene) { s.client(`"a": {"command": "ssx", "args": ["guard", "a"]}`) },
		},
		{
			name:   "the client's guard only observes",
			change: func(s *scene) { s.client(`"a": {"command": "ssx", "args": ["guard", "--observe", "a"]}`) },
			log:    "only observes",
		},
		{
			name:   "the client's other entry is disabled",
			change: func(s *scene) { s.client(`"a": {"command": "other", "disabled": true}`) },
		},
		{
			name:     "the client runs something else",
			change:   func(s *scene) { s.client(`"a": {"command": "other"}`) },
			findings: "a client-differs",
			alerts:   "a drift",
		},
		{
			name:     "the client guards another server",
			change:   func(s *scene) { s.client(`"a": {"command": "ssx", "args": ["guard", "b"]}`) },
			findings: "a client-differs",
			alerts:   "a drift",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newScene(t)
			test.change(s)
			if findings, alerts := s.once(); findings != test.findings || alerts != test.alerts {
				t.Errorf("found %q and sent %q, want %q and %q", findings, alerts, test.findings, test.alerts)
			}
			if findings, alerts := s.once(); findings != test.findings || alerts != "" {
				t.Errorf("a second round found %q and sent %q", findings, alerts)
			}
			if !strings.Contains(s.Log(), test.log) {
				t.Errorf("the log lacks %q:\n%s", test.log, s.Log())
			}
		})
	}
}

func TestEachOtherClientEntryIsANewAlert(t *testing.T) {
	s := newScene(t)
	for _, step := range []struct{ entry, alerts string }{
		{`"a": {"command": "one"}`, "a drift"},
		{`"a": {"command": "two"}`, "a drift"},
		{"\n\n" + `"a": {"command": "two"}`, ""},
		{`"a": {"command": "ssx guard a"}`, "a recovered"},
	} {
		s.client(step.entry)
		if _, alerts := s.once(); alerts != step.alerts {
			t.Errorf("%s sent %q, want %q", step.entry, alerts, step.alerts)
		}
	}
}

func TestTheServiceOutlivesABrokenConfig(t *testing.T) {
	s := newScene(t)
	var metrics Metrics
	address, stop, err := metrics.Listen("127.0.0.1:0")
	s.Must(err)
	defer stop()
	get := func(path string) string {
		response, err := http.Get("http://" + address.String() + path)
		s.Must(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		s.Must(err)
		return string(body)
	}

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	rounds := []struct {
		state  review.State
		health string
		then   func()
	}{
		{review.Clean, "ok", func() { s.Write("ssx.yaml", "servers: ["); s.Write("a.json", reworded) }},
		{review.Drift, "could not read its config", func() { s.configure(fmt.Sprintf("url: %q, ignore: ['*:/description']", s.urlA)) }},
		{review.Clean, "ok", func() {
			s.Write("ssx.yaml", "servers: [")
			s.Write("key.pub", "@revoked %s", fixture.Read(t, "key.pub"))
		}},
		{review.Untrusted, "could not read its config", cancel},
	}
	s.Must(s.watcher().Serve(ctx, time.Millisecond, &metrics, func(result *review.Result) error {
		want := rounds[0]
		rounds = rounds[1:]
		if health := get("/healthz"); result.State() != want.state || !strings.Contains(health, want.health) {
			t.Errorf("the state is %s and the health %q, want %s and %q", result.State(), health, want.state, want.health)
		}
		if line := fmt.Sprintf(`ssx_server_state{server="a",state=%q} 1`, want.state); !strings.Contains(get("/metrics"), line) {
			t.Errorf("the metrics lack %s", line)
		}
		want.then()
		return nil
	}))
	if len(rounds) > 0 || !strings.Contains(s.Log(), "The last good config stays in force.") {
		t.Errorf("%d rounds were left, and the log is:\n%s", len(rounds), s.Log())
	}
}

func TestAHangingChannelDelaysNoRoundOfTheService(t *testing.T) {
	s := newScene(t)
	release := make(chan struct{})
	hanging := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer hanging.Close()
	defer close(release)
	s.Write("ssx.yaml", "servers: {a: {url: %q}}\nalerts: [{webhook: %q}, {webhook: %q}]", s.urlA, hanging.URL, s.hook)
	s.Write("a.json", reworded)

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s.Must(s.watcher().Serve(ctx, time.Millisecond, &Metrics{}, func(*review.Result) error {
		s.Write("a.json", original)
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.alerts) == 2 {
			cancel()
		}
		return nil
	}))
	if strings.Contains(s.Log(), "did not reach") || !slices.Equal(s.alerts, []string{"a drift", "a recovered"}) {
		t.Errorf("sent %q, and the log is:\n%s", s.alerts, s.Log())
	}
}
