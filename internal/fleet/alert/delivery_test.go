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
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet/channel"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
)

// A receiver is a webhook. It keeps the alerts that it answers with 200.
type receiver struct {
	url string

	mu       sync.Mutex
	status   func(body string, header http.Header) int
	requests int
	taken    []channel.Alert
}

func newReceiver(t *testing.T, status func(body string, header http.Header) int) *receiver {
	r := &receiver{status: status}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.requests++
		code := r.status(string(body), w.Header())
		var alert channel.Alert
		if code == http.StatusOK && json.Unmarshal(body, &alert) == nil {
			r.taken = append(r.taken, alert)
		}
		w.WriteHeader(code)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func takeAll(string, http.Header) int { return http.StatusOK }

func refuse(word string, code int) func(string, http.Header) int {
	return func(body string, _ http.Header) int {
		if strings.Contains(body, word) {
			return code
		}
		return http.StatusOK
	}
}

func (r *receiver) events() string {
	var events []string
	for _, alert := range r.taken {
		events = append(events, alert.Event)
	}
	return strings.Join(events, " ")
}

func projectWith(t *testing.T, urls ...string) *config.Project {
	p := &config.Project{Dir: t.TempDir()}
	for _, url := range urls {
		p.Channels = append(p.Channels, config.Channel{Kind: "webhook", Target: []string{url}})
	}
	return p
}

func TestAHangingChannelDelaysNoOtherAndLosesNothing(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	servers := []string{"a", "b", "c", "d", "e"}
	release := make(chan struct{})
	hanging := newReceiver(t, func(string, http.Header) int {
		<-release
		return http.StatusOK
	})
	arrived := 0
	quick := newReceiver(t, func(string, http.Header) int {
		arrived++
		if arrived == len(servers) {
			stop()
		}
		return http.StatusOK
	})
	p := projectWith(t, hanging.url, quick.url)
	outcome := notify(ctx, p, drift("x"), servers...)
	close(release)
	if said := strings.Join(outcome.Messages, "\n"); strings.Contains(said, "deadline") {
		t.Errorf("the quick channel had to wait for a timeout:\n%s", said)
	}

	if err := notify(t.Context(), p, drift("x"), servers...).Err; err != nil {
		t.Fatal(err)
	}
	hanging.mu.Lock()
	defer hanging.mu.Unlock()
	for _, server := range servers {
		if !slices.ContainsFunc(hanging.taken, func(a channel.Alert) bool { return a.Server == server }) {
			t.Errorf("the alert on %s is lost", server)
		}
	}
}

func TestRefusedAlertsArriveInOrderOnceTheReceiverIsMended(t *testing.T) {
	hook := newReceiver(t, refuse("", http.StatusUnauthorized))
	p := projectWith(t, hook.url)
	notify(t.Context(), p, drift("x"), "notes")
	if outcome := notify(t.Context(), p, drift(""), "notes"); outcome.Err == nil || outcome.Pending["notes"] != 2 {
		t.Errorf("%+v", outcome)
	}
	hook.status = takeAll
	if err := notify(t.Context(), p, drift(""), "notes").Err; err != nil || hook.events() != "drift recovered" {
		t.Errorf("got %q, %v", hook.events(), err)
	}
}

func TestARefusedAlertHoldsBackNoOtherAndNeverFollowsOne(t *testing.T) {
	hook := newReceiver(t, refuse("poison", http.StatusBadRequest))
	p := projectWith(t, hook.url)
	servers := []string{"a", "b", "c", "d", "e"}
	notify(t.Context(), p, drift("poison"), servers...)
	notify(t.Context(), p, drift(""), servers...)
	if len(hook.taken) != len(servers) || hook.taken[0].Refused != 1 {
		t.Fatalf("got %+v", hook.taken)
	}

	hook.status = takeAll
	outcome := notify(t.Context(), p, drift(""), "a")
	state, _ := os.ReadFile(filepath.Join(p.Dir, "state", "a.json"))
	if len(hook.taken) != len(servers) || !strings.Contains(string(state), "poison") {
		t.Errorf("got %q, and the state is %s", hook.events(), state)
	}
	if outcome.Err != nil || len(outcome.Messages) != 1 || !strings.Contains(outcome.Messages[0], "refused the drift") {
		t.Errorf("%+v", outcome)
	}
}

func TestABusyOrBrokenReceiverKeepsTheOrder(t *testing.T) {
	for _, code := range []int{http.StatusRequestTimeout, http.StatusBadGateway} {
		hook := newReceiver(t, refuse("poison", code))
		p := projectWith(t, hook.url)
		notify(t.Context(), p, drift("poison"), "notes")
		if outcome := notify(t.Context(), p, drift(""), "notes"); outcome.Pending["notes"] != 2 {
			t.Errorf("after %d: %+v", code, outcome)
		}
	}
}

func TestALongPauseHoldsAcrossRuns(t *testing.T) {
	hook := newReceiver(t, func(_ string, header http.Header) int {
		header.Set("Retry-After", "99999999999")
		return http.StatusTooManyRequests
	})
	p := projectWith(t, hook.url)
	for range 2 {
		outcome := notify(t.Context(), p, drift("x"), "a", "b")
		if outcome.Err == nil || !strings.Contains(outcome.Err.Error(), "a pause until") || hook.requests != 1 {
			t.Errorf("after %d requests: %+v", hook.requests, outcome)
		}
	}
}

// simulated gives a project one channel that has Slack's pace. It is for synctest, whose clock needs no waiting.
func simulated(t *testing.T, deliver func() error) *config.Project {
	kind, _ := channel.Find("slack")
	kind.Name = "simulated"
	kind.Deliver = func(context.Context, channel.Delivery) error { return deliver() }
	kinds := channel.Kinds
	channel.Kinds = append(slices.Clone(kinds), kind)
	t.Cleanup(func() { channel.Kinds = kinds })
	return &config.Project{Dir: t.TempDir(), Channels: []config.Channel{{Kind: kind.Name, Target: []string{"x"}}}}
}

// answer returns the error of a real delivery that got this answer.
func answer(t *testing.T, code int, retryAfter string) error {
	hook := newReceiver(t, func(_ string, header http.Header) int {
		header.Set("Retry-After", retryAfter)
		return code
	})
	kind, _ := channel.Find("slack")
	return kind.Deliver(t.Context(), channel.Delivery{Target: []string{hook.url}})
}

func TestSlackGetsAMessageASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var times []time.Time
		p := simulated(t, func() error {
			times = append(times, time.Now())
			return nil
		})
		var servers []string
		for i := range 30 {
			servers = append(servers, fmt.Sprint(i))
		}
		notify(t.Context(), p, drift("x"), servers...)
		notify(t.Context(), p, drift(""), "0")
		if len(times) != 31 {
			t.Fatalf("%d arrived", len(times))
		}
		for i, at := range times[1:] {
			if gap := at.Sub(times[i]); gap != time.Second {
				t.Errorf("message %d came after %v", i+1, gap)
			}
		}
	})
}

func TestRetryAfterIsHonouredWithinItsBounds(t *testing.T) {
	for retryAfter, want := range map[string]struct {
		pause time.Duration
		runs  int
	}{
		"":      {time.Second, 1},
		"30":    {30 * time.Second, 1},
		"600":   {10 * time.Minute, 2},
		"86400": {time.Hour, 2},
	} {
		busy := answer(t, http.StatusTooManyRequests, retryAfter)
		synctest.Test(t, func(t *testing.T) {
			var times []time.Time
			p := simulated(t, func() error {
				times = append(times, time.Now())
				if len(times) == 1 {
					return busy
				}
				return nil
			})
			runs := 1
			if notify(t.Context(), p, drift("x"), "notes").Err != nil {
				runs++
				time.Sleep(want.pause - 10*time.Second)
				notify(t.Context(), p, drift("x"), "notes")
			}
			if runs != want.runs || len(times) != 2 || times[1].Sub(times[0]) != want.pause {
				t.Errorf("%q: %d runs sent at %v", retryAfter, runs, times)
			}
		})
	}
}

func TestAReceiverThatStaysBusyIsLeft(t *testing.T) {
	busy := answer(t, http.StatusServiceUnavailable, "1")
	synctest.Test(t, func(t *testing.T) {
		requests := 0
		p := simulated(t, func() error {
			requests++
			return busy
		})
		outcome := notify(t.Context(), p, drift("x"), "a", "b", "c")
		if requests != maxAttempts || !slices.Contains(outcome.Messages, "3 alerts wait for the next run") {
			t.Errorf("after %d requests: %+v", requests, outcome)
		}
	})
}

func TestRefusedAlertsAreKeptForAWeek(t *testing.T) {
	refusal := answer(t, http.StatusForbidden, "")
	synctest.Test(t, func(t *testing.T) {
		answers := []error{refusal, refusal, nil}
		p := simulated(t, func() error {
			err := answers[0]
			answers = answers[1:]
			return err
		})
		notify(t.Context(), p, drift("x"), "notes")
		notify(t.Context(), p, drift(""), "notes")
		for _, want := range []int{1, 0} {
			time.Sleep(4 * 24 * time.Hour)
			if messages := notify(t.Context(), p, drift(""), "notes").Messages; len(messages) != want {
				t.Errorf("got %q", messages)
			}
		}
	})
}

func TestAnAlertOverHTTPKeepsTheWorst(t *testing.T) {
	hook := newReceiver(t, func(body string, _ http.Header) int {
		if len(body) > 64<<10 {
			return http.StatusRequestEntityTooLarge
		}
		return http.StatusOK
	})
	r := flood("one")
	r.Findings = append(r.Findings, failing(finding.ToolRemoved, "it is gone"))
	if err := notify(t.Context(), projectWith(t, hook.url), r, "notes").Err; err != nil {
		t.Fatal(err)
	}
	alert := hook.taken[0]
	if alert.CountFindings()+alert.Omitted != len(r.Findings) || !strings.Contains(string(alert.Findings), "it is gone") {
		t.Errorf("it holds %d findings and omits %d", alert.CountFindings(), alert.Omitted)
	}
	if !strings.Contains(alert.Summary, "breaking") {
		t.Error(alert.Summary)
	}
}

func TestALargeSavedAlertIsCutToFit(t *testing.T) {
	hook := newReceiver(t, takeAll)
	p := projectWith(t, hook.url)
	r := flood("one")
	saved := &queue{}
	saved.add(newAlert("notes", identity(r), r, Advice{}))
	state := stateFile{Format: stateFormat, Channels: map[string]*queue{channelID(p.Channels[0]): saved}}
	if err := os.Mkdir(filepath.Join(p.Dir, "state"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := state.write(filepath.Join(p.Dir, "state", "notes.json")); err != nil {
		t.Fatal(err)
	}
	notify(t.Context(), p, r, "notes")
	if len(hook.taken) != 1 || len(hook.taken[0].Findings) > 64<<10 {
		t.Errorf("got %d alerts", len(hook.taken))
	}
}

func TestAChannelThatHangsIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := destinationsOf(projectWith(t, "unused"), Advice{})[0]
		d.kind.Deliver = func(ctx context.Context, _ channel.Delivery) error {
			<-ctx.Done()
			return ctx.Err()
		}
		for _, want := range []string{"within 15s", "within 15s", "within 15s", errSkipped.Error()} {
			if err := d.deliver(t.Context(), channel.Alert{}); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}
