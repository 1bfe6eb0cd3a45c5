//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/fixture"
)

// A bench runs the real binary as a whole process, in a folder with a key.
type bench struct{ dir string }

func newBench(b *testing.B) bench {
	w := bench{b.TempDir()}
	if out, err := exec.Command("go", "build", "-o", w.dir, ".").CombinedOutput(); err != nil {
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
