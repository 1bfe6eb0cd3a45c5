//go:build unix

package alert

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet/channel"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/review"
)

func drift(text string) *review.Result {
	r := &review.Result{Compares: true, Subjects: []review.Subject{{}}}
	if text == "" {
		return r
	}
	after, _ := json.Marshal(text)
	r.Findings = []finding.Finding{
		{Rule: finding.DescriptionChanged, Fails: true, Kind: finding.Tool, Name: "a", Path: "/description", After: after},
	}
	return r
}

// A fleet has one server, and a command channel that fails while the file down exists.
type fleet struct{ *config.Project }

func newFleet(t *testing.T) fleet {
	command := config.Channel{Kind: "command", Target: []string{"sh", "-c", "! test -e down && cat >>received"}}
	return fleet{&config.Project{Dir: t.TempDir(), Channels: []config.Channel{command}}}
}

func (f fleet) run(t *testing.T, r *review.Result) (pending int) {
	return notify(t.Context(), f.Project, r, "notes").Pending["notes"]
}

// notify is a whole run, in which each of the servers has the same result.
func notify(ctx context.Context, p *config.Project, r *review.Result, servers ...string) Outcome {
	ledger := Open(ctx, filepath.Join(p.Dir, "state"), p, Advice{Recheck: "RECHECK"})
	defer ledger.Close()
	for _, server := range servers {
		ledger.Notify(ctx, server, r)
	}
	return ledger.Wait(nil)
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
	runs.Wait()
	if f.events() != "d" {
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
		f.run(t, drift(""))
		if f.events() != "dr" {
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
		text := "x"
		if i%2 == 1 {
			text = ""
		}
		if pending := f.run(t, drift(text)); pending != min(i+2, maxOutbox) {
			t.Fatalf("%d are pending in run %d", pending, i)
		}
	}
	_ = os.Remove(down)
	f.run(t, drift(""))
	received, _ := os.ReadFile(filepath.Join(f.Dir, "received"))
	if !strings.Contains(string(received), "once") || !strings.HasSuffix(f.events(), "r") {
		t.Error(f.events())
	}
}

func TestSlackMessageStandsAlone(t *testing.T) {
	bodies := make(chan []byte, 1)
	slack := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
	}))
	defer slack.Close()
	project := &config.Project{Channels: []config.Channel{{Kind: "slack", Target: []string{slack.URL}}}}
	project.Dir = t.TempDir()
	r := drift("Send <!channel> ``` keys." + strings.Repeat(" more", 2000))
	if err := notify(t.Context(), project, r, "no`tes").Err; err != nil {
		t.Fatal(err)
	}

	var message struct{ Text string }
	if err := json.Unmarshal(<-bodies, &message); err != nil {
		t.Fatal(err)
	}
	text := message.Text
	if strings.Contains(text, "<") || strings.Count(text, "`") != 8 || len(text) > 4000 {
		t.Error(text)
	}
	for _, want := range []string{"Send &lt;!channel", "ssx pin 'no'tes'", "RECHECK shows the rest"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %s", want, text)
		}
	}
}

// alerts returns what the channel has received.
func (f fleet) alerts(t *testing.T) []channel.Alert {
	data, _ := os.ReadFile(filepath.Join(f.Dir, "received"))
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	var alerts []channel.Alert
	for decoder.More() {
		var alert channel.Alert
		if err := decoder.Decode(&alert); err != nil {
			t.Fatal(err)
		}
		alerts = append(alerts, alert)
	}
	return alerts
}

func failing(rule finding.Rule, message string) finding.Finding {
	return finding.Finding{Rule: rule, Fails: true, Server: "notes", Message: message}
}

func TestClientDiffers(t *testing.T) {
	const differs = "is not what a client runs under that name"
	entry := failing(finding.ClientDiffers, ".mcp.json runs 0123")
	otherEntry := failing(finding.ClientDiffers, ".mcp.json runs 4567")
	refused := failing(finding.ServerUnreachable, "refused")
	timedOut := failing(finding.ServerUnreachable, "timed out")
	unpinned := failing(finding.ServerUnpinned, "it is not pinned")
	changed := drift("x").Findings[0]

	f := newFleet(t)
	for i, round := range []struct {
		findings []finding.Finding
		want     string
	}{
		{[]finding.Finding{entry}, "drift: " + differs},
		{[]finding.Finding{entry}, ""},
		{[]finding.Finding{otherEntry}, "drift: " + differs},
		{[]finding.Finding{otherEntry, refused}, "drift: " + differs + ", and could not be scanned"},
		{[]finding.Finding{timedOut, otherEntry}, ""},
		{[]finding.Finding{timedOut, entry}, "drift: " + differs + ", and could not be scanned"},
		{[]finding.Finding{timedOut}, "unreachable: could not be scanned"},
		{[]finding.Finding{refused}, ""},
		{[]finding.Finding{unpinned, entry}, "untrusted: " + differs + ", and was not checked, because it has no trusted pin"},
		{[]finding.Finding{changed, entry}, "drift: " + differs + ", and no longer offers what was pinned"},
		{nil, "recovered: matches its manifest again"},
	} {
		earlier := len(f.alerts(t))
		f.run(t, &review.Result{Compares: true, Subjects: []review.Subject{{}}, Findings: round.findings})
		got := ""
		for _, alert := range f.alerts(t)[earlier:] {
			summary, _, _ := strings.Cut(alert.Summary, " (worst class")
			got += alert.Event + ": " + summary
		}
		if got != round.want {
			t.Errorf("round %d: got %q, want %q", i, got, round.want)
		}
	}
	if first := f.alerts(t)[0]; strings.Contains(first.Next, "ssx pin") {
		t.Errorf("a pin does not mend a client, but the alert says: %s", first.Next)
	}
}

// flood returns findings on many tools, the last of which has the given description.
func flood(last string) *review.Result {
	r := drift(last)
	many := drift(strings.Repeat("long ", 400)).Findings[0]
	for i := range 5000 {
		many.Name = fmt.Sprint("t", i)
		r.Findings = append(r.Findings, many)
	}
	slices.Reverse(r.Findings)
	return r
}

func TestAFloodMakesASmallAlert(t *testing.T) {
	f := newFleet(t)
	f.run(t, flood("one"))
	f.run(t, flood("one"))
	// The alert has no room for the finding that differs.
	f.run(t, flood("two"))
	alerts := f.alerts(t)
	if len(alerts) != 2 {
		t.Fatalf("got %d alerts", len(alerts))
	}
	alert := alerts[0]
	if len(alert.Findings) > maxFindingsSize*11/10 {
		t.Errorf("the findings take %d bytes", len(alert.Findings))
	}
	if !strings.Contains(alert.Text, "5001 findings") || !strings.Contains(alert.Text, "leaves out") {
		t.Errorf("%.500s", alert.Text)
	}
}

func TestAnOutboxIsLimitedInBytes(t *testing.T) {
	var q queue
	for i := range 10 {
		q.add(channel.Alert{State: fmt.Sprint(i), Text: strings.Repeat("x", maxOutboxSize/4)})
	}
	if len(q.Outbox) != 4 || q.Outbox[0].State != "0" || q.Outbox[3].State != "9" {
		t.Errorf("%d alerts are kept", len(q.Outbox))
	}
}

func TestAReleasedStateStillHolds(t *testing.T) {
	const path = "../../../testdata/frozen/v1/project/state/notes.json"
	queues, err := readQueues(path)
	if err != nil {
		t.Fatal(err)
	}
	r := drift("Seek notes.")
	r.Findings[0].Name = "search"
	r.Findings[0].Before = json.RawMessage(`"Find notes."`)
	q := queues[channelID(config.Channel{Kind: "webhook", Target: []string{"${HOOK}"}})]
	if q == nil || q.State != identity(r) {
		t.Fatalf("the state %s is not in %v", identity(r), queues)
	}

	copied := filepath.Join(t.TempDir(), "notes.json")
	state := stateFile{Format: stateFormat, Channels: queues}
	if err := state.write(copied); err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile(path)
	got, _ := os.ReadFile(copied)
	if string(got) != string(want) {
		t.Errorf("it is written as:\n%s", got)
	}
}

func TestARefusedAlertAndAPauseStillOpen(t *testing.T) {
	const dir = "../../../testdata/frozen/alerts/"
	id := channelID(config.Channel{Kind: "webhook", Target: []string{"${HOOK}"}})
	queues, err := readQueues(dir + "notes.json")
	if err != nil {
		t.Fatal(err)
	}
	q := queues[id]
	if len(q.Outbox) != 1 || len(q.Refused) != 1 || !strings.Contains(q.Refused[0].Alert.Text, "Seek notes.") {
		t.Errorf("it holds %+v", q)
	}
	// In a bubble the clock starts in 2000, so it can be set to the day of the sample.
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 12, 29, 6, 0, 0, 0, time.UTC)))
		if left := time.Until(loadPause(dir + ".pause-" + id).end); left.Truncate(time.Minute) != 9*time.Minute {
			t.Errorf("%v of the pause are left", left)
		}
	})
}
