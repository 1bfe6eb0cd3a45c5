package watch

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// Metrics say how a service and its servers are doing. The zero value is ready to use.
type Metrics struct {
	mu        sync.Mutex
	servers   []serverMetrics
	rounds    int
	lastRound time.Time
	deadline  time.Time // The round in progress should have ended by then.
	problem   error     // It kept the last round from doing its whole job.
}

type serverMetrics struct {
	name        string
	state       review.State
	lastSuccess time.Time
	took        time.Duration
	pending     int
}

// Listen serves /metrics, in Prometheus's text format, and /healthz, until stop is called.
func (m *Metrics) Listen(address string) (actual net.Addr, stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, nil, err
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/metrics", m.serveMetrics)
	routes.HandleFunc("/healthz", m.serveHealth)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return listener.Addr(), func() { _ = server.Close() }, nil
}

// expect says by when the coming round should have ended.
func (m *Metrics) expect(deadline time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.deadline = deadline
}

// record takes the outcome of a round.
func (m *Metrics) record(round []checked, problem error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rounds++
	m.lastRound = time.Now()
	m.problem = problem

	lastSuccess := map[string]time.Time{}
	for _, server := range m.servers {
		lastSuccess[server.name] = server.lastSuccess
	}
	m.servers = nil
	for _, server := range round {
		state := server.result.State()
		wasScanned := !server.result.Has(finding.Untrusted, finding.Unreachable)
		if wasScanned {
			lastSuccess[server.name] = m.lastRound
		}
		m.servers = append(m.servers, serverMetrics{
			name:        server.name,
			state:       state,
			lastSuccess: lastSuccess[server.name],
			took:        server.took,
			pending:     server.pending,
		})
	}
}

func (m *Metrics) serveHealth(w http.ResponseWriter, _ *http.Request) {
	if why := m.whyUnhealthy(); why != "" {
		http.Error(w, why, http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

func (m *Metrics) whyUnhealthy() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.problem != nil:
		return "the last round could not read its config, or send or save an alert; see the log"
	case !m.deadline.IsZero() && time.Now().After(m.deadline):
		return "a round is overdue"
	}
	return ""
}

func (m *Metrics) serveMetrics(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = io.WriteString(w, m.text())
}

// serverGauges have one value for each server.
var serverGauges = []struct {
	name  string
	help  string
	value func(serverMetrics) any
}{
	{
		name:  "ssx_server_last_success_timestamp_seconds",
		help:  "When a round last scanned the server, or 0.",
		value: func(s serverMetrics) any { return unixOrZero(s.lastSuccess) },
	},
	{
		name:  "ssx_server_scan_duration_seconds",
		help:  "How long its last check took.",
		value: func(s serverMetrics) any { return s.took.Seconds() },
	},
	{
		name:  "ssx_server_alerts_pending",
		help:  "Its alerts that could not be delivered yet.",
		value: func(s serverMetrics) any { return s.pending },
	},
}

func (m *Metrics) text() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var out strings.Builder
	declare := func(name, kind, help string) {
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	}
	single := func(name, kind, help string, value any) {
		declare(name, kind, help)
		fmt.Fprintln(&out, name, value)
	}

	declare("ssx_server_state", "gauge", "1 for the state that the server was in at the last round.")
	for _, server := range m.servers {
		for _, state := range []review.State{review.Clean, review.Drift, review.Untrusted, review.Unreachable} {
			value := 0
			if state == server.state {
				value = 1
			}
			fmt.Fprintf(&out, "ssx_server_state{%s,state=%q} %d\n", server.label(), state, value)
		}
	}
	for _, gauge := range serverGauges {
		declare(gauge.name, "gauge", gauge.help)
		for _, server := range m.servers {
			fmt.Fprintf(&out, "%s{%s} %v\n", gauge.name, server.label(), gauge.value(server))
		}
	}
	single("ssx_rounds_total", "counter", "Rounds since the service started.", m.rounds)
	single("ssx_last_round_timestamp_seconds", "gauge", "When the last round ended, or 0.", unixOrZero(m.lastRound))
	single("go_goroutines", "gauge", "Goroutines that exist.", runtime.NumGoroutine())
	return out.String()
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (s serverMetrics) label() string {
	return `server="` + labelEscapes.Replace(safetext.Line(s.name)) + `"`
}

func unixOrZero(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}
