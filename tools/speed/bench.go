//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A bench is a folder with the binaries and a key, which is also their HOME.
type bench struct {
	dir    string
	missed bool
}

func newBench(dir string) *bench {
	const module = "github.com/ssx-mcp/ssx"
	build := exec.Command("go", "build", "-tags", "urfave_cli_no_docs", "-o", dir, module, module+"/examples/notes") // as a release is built
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
	b := &bench{dir: dir}
	b.ssx(0, "keygen")()
	return b
}

func (b *bench) write(name string, data []byte) string {
	check(os.WriteFile(filepath.Join(b.dir, name), data, 0o600))
	return name
}

func (b *bench) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = b.dir, []string{"HOME=" + b.dir, "PATH=" + os.Getenv("PATH")}
	return cmd
}

// A cost is what one run took.
type cost struct {
	seconds   float64
	megabytes float64 // at the peak
}

func (c cost) String() string {
	if c.seconds < 1 {
		return fmt.Sprintf("%.0f ms", c.seconds*1000)
	}
	return fmt.Sprintf("%.1f s", c.seconds)
}

type job func() cost

func (b *bench) ssx(status int, args ...string) job {
	return b.job(status, append([]string{"./ssx"}, args...)...)
}

// job runs a command that must end with the status.
func (b *bench) job(status int, argv ...string) job {
	return func() cost {
		// A child's peak starts from its parent's, so that is brought down first.
		debug.FreeOSMemory()
		check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))

		var stderr strings.Builder
		cmd := b.command(argv...)
		cmd.Stderr = &stderr
		start := time.Now()
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
			panic(fmt.Sprintln(argv, err, &stderr))
		}
		return cost{time.Since(start).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6}
	}
}

// byTurns gives each job's median cost. Taking turns has all meet the same load.
func byTurns(rounds int, jobs ...job) []cost {
	seconds, megabytes := make([][]float64, len(jobs)), make([][]float64, len(jobs))
	for range rounds {
		for i, run := range jobs {
			c := run()
			seconds[i], megabytes[i] = append(seconds[i], c.seconds), append(megabytes[i], c.megabytes)
		}
	}
	medians := make([]cost, len(jobs))
	for i := range jobs {
		medians[i] = cost{percentile(seconds[i], 50), percentile(megabytes[i], 50)}
	}
	return medians
}

func percentile(values []float64, percent int) float64 {
	slices.Sort(values)
	return values[len(values)*percent/100]
}

func residentMegabytes(pid int) float64 {
	var size, resident float64
	must(fmt.Sscan(string(must(os.ReadFile(fmt.Sprint("/proc/", pid, "/statm")))), &size, &resident))
	return resident * float64(os.Getpagesize()) / 1e6
}
