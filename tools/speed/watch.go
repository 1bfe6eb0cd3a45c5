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

func watch(b *bench) {
	tools := strings.ReplaceAll(string(fixture.Tools(25, false)), "\n", "")
	web := httptest.NewServer(mock.New("tools/list\n result {\"tools\":" + tools + "}").Streamable())
	defer web.Close()
	once := func(n int) job { return b.ssx(0, "watch", "--once", "--config", b.fleet(web.URL, n)) }
	b.tenfold("`watch --once`", byTurns(3, once(1_000), once(10_000)))
	b.service(b.fleet(web.URL, 5))
}

// fleet pins a project of n servers behind one address, and returns its file.
func (b *bench) fleet(address string, n int) string {
	text := fmt.Appendf(nil, "manifests: manifests-%d\nalerts: [webhook: '%s']\nservers:\n", n, address)
	for i := range n {
		text = fmt.Appendf(text, "  s%d: {url: '%s/%[1]d'}\n", i, address)
	}
	config := b.write(fmt.Sprint("fleet-", n, ".yaml"), text)
	b.ssx(0, "pin", "--yes", "--config", config)()
	return config
}

// service compares what ssx watch holds after 100 rounds and after 1,100.
func (b *bench) service(config string) {
	cmd := b.command("./ssx", "watch", "--every", "1ms", "--metrics", "127.0.0.1:0", "--config", config)
	log := must(cmd.StderrPipe())
	check(cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	var metrics string
	must(fmt.Fscanf(log, "Serving %s", &metrics))

	type holding struct{ megabytes, goroutines, files float64 }
	after := func(rounds float64) holding {
		for gauge(metrics, "ssx_rounds_total") < rounds {
			time.Sleep(20 * time.Millisecond)
		}
		least := holding{math.Inf(1), math.Inf(1), math.Inf(1)} // which is between scans
		for range 200 {
			files := float64(len(must(os.ReadDir(fmt.Sprint("/proc/", cmd.Process.Pid, "/fd")))))
			least = holding{min(least.megabytes, residentMegabytes(cmd.Process.Pid)), min(least.goroutines, gauge(metrics, "go_goroutines")), min(least.files, files)}
		}
		return least
	}
	early, late := after(100), after(1100)
	b.row("`watch --every`, round 100 to 1,100", max(late.megabytes/early.megabytes, late.goroutines/early.goroutines, late.files/early.files), flat,
		"%.0f to %.0f MB, %g to %g goroutines, %g to %g open files", early.megabytes, late.megabytes, early.goroutines, late.goroutines, early.files, late.files)
}

func gauge(address, name string) (value float64) {
	response, err := http.Get(address)
	check(err)
	defer response.Body.Close()
	_, rest, _ := strings.Cut(string(must(io.ReadAll(response.Body))), "\n"+name+" ")
	must(fmt.Sscan(rest, &value))
	return value
}
