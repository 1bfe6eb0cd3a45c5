//go:build linux

package faulttest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

var large = flag.Bool("large", false, "also run the tests whose files have 128 MiB")

// capped runs a command with so many MiB of memory. A failure must name a limit.
func (s *site) capped(mebibytes, status int, line string) {
	s.Helper()
	if _, err := exec.LookPath("prlimit"); err != nil {
		s.Skip("there is no prlimit")
	}
	start := time.Now()
	s.expect(s.command(line, "prlimit", fmt.Sprint("--data=", mebibytes<<20)), status, []string{"", "limit", ""}[status])
	s.Logf("%s: status %d in %.1f s", line, status, time.Since(start).Seconds())
}

// url reaches the site's server.
func (s *site) url() string {
	_, rest, _ := strings.Cut(s.files()["ssx.yaml"], "url: ")
	return rest[:strings.IndexByte(rest, '}')]
}

func TestNesting(t *testing.T) {
	s := newSite(t)
	nest := func(levels int) {
		s.write("deep.json", `[{"name":"a","inputSchema":`+strings.Repeat(`{"items":`, levels-3)+"{}"+strings.Repeat("}", levels-3)+"}]")
	}
	nest(canon.MaxDepth - 3) // its manifest is three levels deeper
	s.capped(1024, 0, "scan --sign -o m.json deep.json")
	s.capped(1024, 0, "verify m.json")
	nest(canon.MaxDepth)
	s.capped(1024, 0, "show deep.json")
	s.capped(1024, 2, "diff m.json deep.json")
	s.capped(1024, 1, "scan deep.json")
	nest(canon.MaxDepth + 1)
	s.capped(1024, 1, "show deep.json")
}

func TestPages(t *testing.T) {
	s := newSite(t)
	for pages, status := range map[int]int{10_000: 0, 10_001: 1} {
		s.serve(strings.Repeat("tools/list\n count\n", pages-1) + "tools/list\n result {\"tools\":[]}")
		s.capped(1024, status, "scan --timeout 10m "+s.url())
	}
}

func TestTooLittleMemory(t *testing.T) {
	s := newSite(t)
	s.write("dense.json", `[{"name":"a","x":[`+strings.Repeat(`{"":0},`, 3_000_000)+"0]}]")
	s.capped(1024, 1, "scan dense.json")
}

func TestSize(t *testing.T) {
	if !*large {
		t.Skip("it needs -large")
	}
	s := newSite(t)
	url := s.url()
	oneLine := func(tools int) string { return strings.ReplaceAll(string(fixture.Tools(tools, false)), "\n", "") }
	padded := func(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }
	offer := func(tools string) { s.serve("tools/list\n result {\"tools\":" + tools + "}") }

	most := oneLine(40_400)
	s.write("most.json", padded(most, canon.MaxSize))
	s.capped(1024, 0, "scan --sign -o m.json most.json")
	if info, err := os.Stat(filepath.Join(s.dir, "m.json")); err != nil || info.Size() < canon.MaxSize/100*99 {
		t.Errorf("the manifest is not just inside the limit: %v, %v", info, err)
	}
	for _, line := range []string{"verify m.json", "sign m.json", "show m.json", "check most.json"} {
		s.capped(1024, 0, line)
	}
	s.capped(2048, 0, "diff m.json most.json")
	offer(padded(most, canon.MaxSize-4096))
	s.capped(1024, 0, "scan "+url)

	s.write("text.json", `[{"name":"a","title":"`+strings.Repeat("x", canon.MaxSize-4096)+`"}]`)
	s.capped(1024, 0, "scan --sign -o m.json text.json")
	s.capped(1024, 0, "verify m.json")
	s.capped(1024, 0, "diff m.json text.json")

	for _, tools := range []int{41_000, 50_000, 60_000, 70_000, 91_000} { // inside the limit, with a manifest that is not
		s.write("more.json", oneLine(tools))
		s.capped(1024, 1, "scan --sign more.json")
	}
	s.write("past.json", padded("[]", canon.MaxSize+1))
	for _, line := range []string{"scan", "verify", "show", "check", "diff tools.json", "check tools.json --policy", "verify m.json --trust", "watch --once --config"} {
		s.capped(1024, 1, line+" past.json")
	}
	offer(padded("[]", canon.MaxSize))
	s.capped(1024, 1, "scan "+url)
}
