//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/fixture"
	"github.com/ssx-mcp/ssx/internal/mock"
)

// A bench runs the real binary as a whole process, in a folder with a key.
type bench struct{ dir string }

func newBench(b *testing.B) bench {
	w := bench{b.TempDir()}
	if out, err := exec.Command("go", "build", "-o", w.dir, ".", "./examples/notes").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	w.run(b, 0, "./ssx", "keygen")
	return w
}

func (w bench) tools(b *testing.B, n int, changed bool) string {
	name := fmt.Sprint("tools-", n, changed)
	if err := os.WriteFile(filepath.Join(w.dir, name), fixture.Tools(n, changed), 0o600); err != nil {
		b.Fatal(err)
	}
	return name
}

func (w bench) run(b *testing.B, status int, args ...string) (peakMB float64) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = w.dir, []string{"SSX_HOME=" + w.dir}
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		b.Fatalf("%v: %v", args, err)
	}
	return float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1000
}

// measure takes turns with jq on a file, so that both meet the same load.
func (w bench) measure(b *testing.B, jqFile string, status int, args ...string) {
	_, noJQ := exec.LookPath("jq")
	var peak float64
	var jq time.Duration
	for b.Loop() {
		peak = max(peak, w.run(b, status, append([]string{"./ssx"}, args...)...))
		b.StopTimer()
		if start := time.Now(); noJQ == nil {
			w.run(b, 0, "jq", "-cS", ".", jqFile)
			jq += time.Since(start)
		}
		b.StartTimer()
	}
	b.ReportMetric(peak, "peak-MB")
	if noJQ == nil {
		b.ReportMetric(float64(b.Elapsed())/float64(jq), "x-jq")
	}
}

// fleet writes a project of n servers, each with 25 tools, behind one HTTP server, and pins them.
func (w bench) fleet(b *testing.B, n int) (config string) {
	web := httptest.NewServer(mock.New("tools/list\n result {\"tools\":" + strings.ReplaceAll(string(fixture.Tools(25, false)), "\n", "") + "}").Streamable())
	b.Cleanup(web.Close)
	text := "alerts: [webhook: '" + web.URL + "']\nservers:\n"
	for i := range n {
		text += fmt.Sprintf("  s%d: {url: '%s/%[1]d'}\n", i, web.URL)
	}
	config = filepath.Join(b.TempDir(), "ssx.yaml")
	if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	w.run(b, 0, "./ssx", "pin", "--yes", "--config", config)
	return config
}

func BenchmarkWatch(b *testing.B) {
	w := newBench(b)
	for _, n := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			config, peak := w.fleet(b, n), 0.0
			for b.Loop() {
				peak = max(peak, w.run(b, 0, "./ssx", "watch", "--once", "--config", config))
			}
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

// BenchmarkService reports what a service holds after 100 rounds and after 1,100.
func BenchmarkService(b *testing.B) {
	w := newBench(b)
	service := exec.Command("./ssx", "watch", "--every", "1ms", "--metrics", "127.0.0.1:0", "--config", w.fleet(b, 5))
	service.Dir, service.Env = w.dir, []string{"SSX_HOME=" + w.dir}
	log, _ := service.StderrPipe()
	if err := service.Start(); err != nil {
		b.Fatal(err)
	}
	defer func() { _, _ = service.Process.Kill(), service.Wait() }()
	var address string
	_, _ = fmt.Fscanf(log, "Serving %s", &address)
	gauge := func(name string) (value float64) {
		response, err := http.Get(address)
		if err != nil {
			b.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		_, _ = fmt.Sscan(string(regexp.MustCompile(`(?m)^` + name + ` (.*)`).FindSubmatch(text)[1]), &value)
		return value
	}
	for _, rounds := range []float64{100, 1100} {
		for gauge("ssx_rounds_total") < rounds {
			time.Sleep(20 * time.Millisecond)
		}
		goroutines, files := math.Inf(1), math.Inf(1) // the least seen, which is between scans
		for range 200 {
			open, _ := os.ReadDir(fmt.Sprint("/proc/", service.Process.Pid, "/fd"))
			goroutines, files = min(goroutines, gauge("go_goroutines")), min(files, float64(len(open)))
		}
		b.ReportMetric(goroutines, fmt.Sprint("goroutines@", rounds))
		b.ReportMetric(files, fmt.Sprint("files@", rounds))
		b.ReportMetric(residentMB(service.Process.Pid), fmt.Sprint("MB@", rounds))
	}
}

// BenchmarkGuard calls the sample server 100,000 times, by turns directly and through guard.
func BenchmarkGuard(b *testing.B) {
	w := newBench(b)
	w.run(b, 0, "./ssx", "scan", "--sign", "-o", "m.json", "--", "./notes")
	var calls [2]func() time.Duration
	var guard int
	for i, argv := range [][]string{{"./notes"}, {"./ssx", "guard", "m.json", "--", "./notes"}} {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = w.dir, []string{"SSX_HOME=" + w.dir}
		stdin, _ := cmd.StdinPipe()
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			b.Fatal(err)
		}
		defer func() { _, _ = stdin.Close(), cmd.Wait() }()
		lines := bufio.NewReader(stdout)
		ask := func(request, want string) time.Duration {
			start := time.Now()
			_, _ = fmt.Fprintln(stdin, request)
			if answer, _ := lines.ReadString('\n'); !strings.Contains(answer, want) {
				b.Fatal(answer)
			}
			return time.Since(start)
		}
		ask(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"b","version":"1"}}}`, "notes")
		id := 0
		guard, calls[i] = cmd.Process.Pid, func() time.Duration {
			id++
			return ask(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"search_notes","arguments":{"query":"a","limit":5}}}`, id), "structuredContent")
		}
	}
	var direct, guarded []time.Duration
	for n := 1; n <= 100_000; n++ {
		if direct, guarded = append(direct, calls[0]()), append(guarded, calls[1]()); n == 10_000 || n == 100_000 {
			b.ReportMetric(residentMB(guard), fmt.Sprint("MB@", n))
		}
	}
	slices.Sort(direct)
	slices.Sort(guarded)
	for _, percentile := range []int{50, 99} {
		at := len(direct) * percentile / 100
		b.ReportMetric(float64((guarded[at] - direct[at]).Microseconds()), fmt.Sprint("µs-added-p", percentile))
	}
}

func residentMB(pid int) float64 {
	var size, resident float64
	statm, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/statm"))
	_, _ = fmt.Sscan(string(statm), &size, &resident)
	return resident * float64(os.Getpagesize()) / 1e6
}

func BenchmarkCommands(b *testing.B) {
	w := newBench(b)
	for _, n := range []int{25, 1_000, 10_000} {
		tools, changed := w.tools(b, n, false), w.tools(b, n, true)
		scan := []string{"scan", "--sign", "-o", "m.json", tools}
		w.run(b, 0, append([]string{"./ssx"}, scan...)...)
		b.Run(fmt.Sprint("scan-sign/", n), func(b *testing.B) { w.measure(b, tools, 0, scan...) })
		b.Run(fmt.Sprint("verify/", n), func(b *testing.B) { w.measure(b, tools, 0, "verify", "m.json") })
		b.Run(fmt.Sprint("diff-all-changed/", n), func(b *testing.B) { w.measure(b, tools, 2, "diff", "m.json", changed) })
		b.Run(fmt.Sprint("check-policy/", n), func(b *testing.B) {
			w.run(b, 0, "./ssx", "policy", "init", "-o", tools+".policy", tools)
			w.measure(b, tools, 0, "check", "--policy", tools+".policy", tools)
		})
	}
}
