//go:build linux

package main

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

// measureWatch times one round on many servers, and then many rounds on a few.
func measureWatch(b *bench) error {
	tools := strings.ReplaceAll(string(fixture.Tools(25, false)), "\n", "")
	web := httptest.NewServer(mock.New("tools/list\n result {\"tools\":" + tools + "}").Streamable())
	defer web.Close()

	var jobs []job
	for _, count := range []int{1_000, 10_000} {
		config, err := b.pinFleet(web.URL, count)
		if err != nil {
			return err
		}
		jobs = append(jobs, b.ssx(0, "watch", "--once", "--config", config))
	}
	costs, err := medians(3, jobs...)
	if err != nil {
		return err
	}
	b.growthRows("`watch --once`", costs[0], costs[1])
	b.row("`watch --once`, 10,000 servers", costs[1].seconds/15, 1, "%v of 15 s", costs[1])

	config, err := b.pinFleet(web.URL, 5)
	if err != nil {
		return err
	}
	return measureService(b, config)
}

// pinFleet pins a project of so many servers behind one address, and returns its file.
func (b *bench) pinFleet(address string, count int) (string, error) {
	text := fmt.Appendf(nil, "manifests: manifests-%d\nalerts: [webhook: '%s']\nservers:\n", count, address)
	for i := range count {
		text = fmt.Appendf(text, "  s%d: {url: '%s/%d'}\n", i, address, i)
	}
	config := fmt.Sprintf("fleet-%d.yaml", count)
	if err := b.write(config, text); err != nil {
		return "", err
	}
	return config, b.run("pin", "--yes", "--config", config)
}

// A service is a running ssx watch.
type service struct {
	pid        int
	metricsURL string
}

// usage is what a service holds at one moment.
type usage struct {
	megabytes  float64
	goroutines float64
	files      float64
}

// measureService compares what ssx watch holds after 100 rounds and after 1,100.
func measureService(b *bench, config string) error {
	cmd := b.command("./ssx", "watch", "--every", "1ms", "--metrics", "127.0.0.1:0", "--config", config)
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	s := service{pid: cmd.Process.Pid}
	if _, err := fmt.Fscanf(stderr, "Serving %s", &s.metricsURL); err != nil {
		return fmt.Errorf("reading the address of the metrics: %w", err)
	}
	early, err := s.usageAfter(100)
	if err != nil {
		return err
	}
	late, err := s.usageAfter(1100)
	if err != nil {
		return err
	}
	growth := max(late.megabytes/early.megabytes, late.goroutines/early.goroutines, late.files/early.files)
	b.row("`watch --every`, round 100 to 1,100", growth, noGrowth,
		"%.0f to %.0f MB, %g to %g goroutines, %g to %g open files",
		early.megabytes, late.megabytes, early.goroutines, late.goroutines, early.files, late.files)
	return nil
}

// usageAfter returns the least of many readings, which is what the service holds between scans.
func (s service) usageAfter(rounds float64) (usage, error) {
	if err := s.waitFor(rounds); err != nil {
		return usage{}, err
	}
	least := usage{megabytes: math.Inf(1), goroutines: math.Inf(1), files: math.Inf(1)}
	for range 200 {
		now, err := s.usage()
		if err != nil {
			return usage{}, err
		}
		least.megabytes = min(least.megabytes, now.megabytes)
		least.goroutines = min(least.goroutines, now.goroutines)
		least.files = min(least.files, now.files)
	}
	return least, nil
}

func (s service) waitFor(rounds float64) error {
	for {
		done, err := s.metric("ssx_rounds_total")
		if err != nil || done >= rounds {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (s service) usage() (usage, error) {
	files, err := os.ReadDir(fmt.Sprint("/proc/", s.pid, "/fd"))
	if err != nil {
		return usage{}, err
	}
	megabytes, err := residentMegabytes(s.pid)
	if err != nil {
		return usage{}, err
	}
	goroutines, err := s.metric("go_goroutines")
	return usage{megabytes: megabytes, goroutines: goroutines, files: float64(len(files))}, err
}

func (s service) metric(name string) (float64, error) {
	response, err := http.Get(s.metricsURL)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(page), "\n"+name+" ")
	var value float64
	if _, err := fmt.Sscan(rest, &value); err != nil {
		return 0, fmt.Errorf("metric %s: %w", name, err)
	}
	return value, nil
}
