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

	"github.com/ssx-mcp/ssx/manifest"
)

// A bench is a folder with the binaries and a key, which is also their HOME.
type bench struct {
	dir    string
	tools  []manifest.Definition
	missed int // the rows that were past their bound
}

// newBench builds ssx and the sample server as a release is built, and makes a key.
func newBench(dir string) (*bench, error) {
	const module = "github.com/ssx-mcp/ssx"
	build := exec.Command("go", "build", "-tags", "urfave_cli_no_docs", "-o", dir, module, module+"/examples/notes")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	tools, origin, err := loadTools()
	if err != nil {
		return nil, err
	}
	fmt.Printf("The tools are %d %s ones, repeated under new names.\n\n", len(tools), origin)
	b := &bench{dir: dir, tools: tools}
	return b, b.run("keygen")
}

func (b *bench) write(name string, data []byte) error {
	return os.WriteFile(filepath.Join(b.dir, name), data, 0o600)
}

func (b *bench) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = b.dir
	cmd.Env = []string{"HOME=" + b.dir, "PATH=" + os.Getenv("PATH")}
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

// A job does some work once each time that it is called, and says what that cost.
type job func() (cost, error)

// run runs ssx to prepare for a measurement.
func (b *bench) run(args ...string) error {
	_, err := b.measure(0, append([]string{"./ssx"}, args...))
	return err
}

// ssx returns a job that runs ssx, which must end with the status.
func (b *bench) ssx(status int, args ...string) job {
	return func() (cost, error) { return b.measure(status, append([]string{"./ssx"}, args...)) }
}

// jq returns a job that has jq sort and print a file.
func (b *bench) jq(file string) job {
	return func() (cost, error) { return b.measure(0, []string{"jq", "-cS", ".", file}) }
}

func (b *bench) measure(status int, argv []string) (cost, error) {
	// A child's peak memory starts from its parent's, so that is reset first.
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		return cost{}, err
	}
	var stderr strings.Builder
	cmd := b.command(argv...)
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState == nil {
		return cost{}, err
	}
	if cmd.ProcessState.ExitCode() != status {
		return cost{}, fmt.Errorf("%q: want status %d, got %v: %s", argv, status, cmd.ProcessState, &stderr)
	}
	kibibytes := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return cost{seconds: elapsed.Seconds(), megabytes: float64(kibibytes) * 1024 / 1e6}, nil
}

// medians returns each job's median cost. The jobs take turns, so that all meet the same load.
func medians(rounds int, jobs ...job) ([]cost, error) {
	seconds := make([][]float64, len(jobs))
	megabytes := make([][]float64, len(jobs))
	for range rounds {
		for i, run := range jobs {
			c, err := run()
			if err != nil {
				return nil, err
			}
			seconds[i] = append(seconds[i], c.seconds)
			megabytes[i] = append(megabytes[i], c.megabytes)
		}
	}
	costs := make([]cost, len(jobs))
	for i := range jobs {
		costs[i] = cost{seconds: percentile(seconds[i], 50), megabytes: percentile(megabytes[i], 50)}
	}
	return costs, nil
}

func percentile(values []float64, percent int) float64 {
	slices.Sort(values)
	return values[len(values)*percent/100]
}

// residentMegabytes returns the memory that a running process holds.
func residentMegabytes(pid int) (float64, error) {
	statm, err := os.ReadFile(fmt.Sprint("/proc/", pid, "/statm"))
	if err != nil {
		return 0, err
	}
	var totalPages, residentPages float64
	_, err = fmt.Sscan(string(statm), &totalPages, &residentPages)
	return residentPages * float64(os.Getpagesize()) / 1e6, err
}
