package watch

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// Metrics serves /metrics, in Prometheus's text format, and /healthz.
type Metrics struct {
	mu      sync.Mutex
	servers []serverMetrics
	rounds  int
	ended   time.Time
	due     time.Time // by when the next round should have ended
	problem error
}

type serverMetrics struct {
	name        string
	state       review.State
	lastSuccess time.Time
	took        time.Duration
	pending     int
}

// Expect says by when the coming round should have ended.
func (m *Metrics) Expect(due time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.due = due
}

// Record takes a round's results, and what kept it from doing its whole job.
func (m *Metrics) Record(results []Result, problem error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	succeeded := map[string]time.Time{}
	for _, s := range m.servers {
		succeeded[s.name] = s.lastSuccess
	}
	m.servers, m.rounds, m.ended, m.problem = nil, m.rounds+1, time.Now(), problem
	for _, r := range results {
		s := serverMetrics{r.Name, r.Report.State(), succeeded[r.Name], r.Took, r.Pending}
		if s.state == review.Clean || s.state == review.Drift {
			s.lastSuccess = m.ended
		}
		m.servers = append(m.servers, s)
	}
}

func (m *Metrics) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	text, problem, late := "", m.problem, !m.due.IsZero() && time.Now().After(m.due)
	if r.URL.Path == "/metrics" {
		text = m.text()
	}
	m.mu.Unlock()
	switch {
	case r.URL.Path == "/metrics":
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = fmt.Fprint(w, text)
	case r.URL.Path != "/healthz":
		http.NotFound(w, r)
	case problem != nil:
		http.Error(w, "the last round could not read its config, or send or save an alert; see the log", http.StatusServiceUnavailable)
	case late:
		http.Error(w, "a round is overdue", http.StatusServiceUnavailable)
	default:
		_, _ = fmt.Fprintln(w, "ok")
	}
}

var labelValue = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (m *Metrics) text() string {
	var out strings.Builder
	family := func(name, kind, help string) {
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	}
	label := func(s serverMetrics) string { return `server="` + labelValue.Replace(safetext.Line(s.name)) + `"` }
	gauge := func(name, help string, value func(serverMetrics) any) {
		family(name, "gauge", help)
		for _, s := range m.servers {
			fmt.Fprintf(&out, "%s{%s} %v\n", name, label(s), value(s))
		}
	}
	family("ssx_server_state", "gauge", "1 for the state that the server was in at the last round.")
	for _, s := range m.servers {
		for _, state := range []review.State{review.Clean, review.Drift, review.Untrusted, review.Unreachable} {
			fmt.Fprintf(&out, "ssx_server_state{%s,state=%q} %d\n", label(s), state, map[bool]int{true: 1}[state == s.state])
		}
	}
	gauge("ssx_server_last_success_timestamp_seconds", "When a round last scanned the server, or 0.", func(s serverMetrics) any { return max(s.lastSuccess.Unix(), 0) })
	gauge("ssx_server_scan_duration_seconds", "How long its last check took.", func(s serverMetrics) any { return s.took.Seconds() })
	gauge("ssx_server_alerts_pending", "Its alerts that could not be delivered yet.", func(s serverMetrics) any { return s.pending })
	family("ssx_rounds_total", "counter", "Rounds since the service started.")
	fmt.Fprintf(&out, "ssx_rounds_total %d\n", m.rounds)
	family("ssx_last_round_timestamp_seconds", "gauge", "When the last round ended, or 0.")
	fmt.Fprintf(&out, "ssx_last_round_timestamp_seconds %d\n", max(m.ended.Unix(), 0))
	family("go_goroutines", "gauge", "Goroutines that exist.")
	fmt.Fprintf(&out, "go_goroutines %d\n", runtime.NumGoroutine())
	return out.String()
}
