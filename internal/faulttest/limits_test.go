//go:build linux

package faulttest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

var large = flag.Bool("large", false, "also run the tests whose files have 128 MiB")

// nested returns a list of tools that is so many levels deep.
func nested(levels int) string {
	const outside = 3 // the list, the tool and the innermost schema
	schema := strings.Repeat(`{"items":`, levels-outside) + "{}" + strings.Repeat("}", levels-outside)
	return `[{"name":"a","inputSchema":` + schema + "}]"
}

func TestNesting(t *testing.T) {
	s := newSite(t)
	s.write("deep.json", nested(canon.MaxDepth-3)) // Its manifest is three levels deeper.
	s.runWithin(forOneAtTheLimit, 0, "scan --sign -o m.json deep.json")
	s.runWithin(forOneAtTheLimit, 0, "verify m.json")

	s.write("deep.json", nested(canon.MaxDepth))
	s.runWithin(forOneAtTheLimit, 0, "show deep.json")
	s.runWithin(forOneAtTheLimit, 2, "diff m.json deep.json")
	s.runWithin(forOneAtTheLimit, 1, "scan deep.json")

	s.write("deep.json", nested(canon.MaxDepth+1))
	s.runWithin(forOneAtTheLimit, 1, "show deep.json")
}

func TestPages(t *testing.T) {
	s := newSite(t)
	for pages, status := range map[int]int{10_000: 0, 10_001: 1} {
		s.serve(strings.Repeat("tools/list\n count\n", pages-1) + "tools/list\n result {\"tools\":[]}")
		s.runWithin(forOneAtTheLimit, status, "scan --timeout 10m "+s.url)
	}
}

func newLargeSite(t *testing.T) *site {
	if !*large {
		t.Skip("it needs -large")
	}
	return newSite(t)
}

func toolsOnOneLine(count int) string {
	return strings.ReplaceAll(string(fixture.Tools(count, false)), "\n", "")
}

func padded(text string, size int) string {
	return text + strings.Repeat(" ", size-len(text))
}

func TestSizeOfManyToolsJustInsideTheLimit(t *testing.T) {
	s := newLargeSite(t)
	tools := toolsOnOneLine(40_400)
	s.write("most.json", padded(tools, canon.MaxSize))
	s.runWithin(forOneAtTheLimit, 0, "scan --sign -o m.json most.json")
	info, err := os.Stat(filepath.Join(s.dir, "m.json"))
	s.check(err)
	if info.Size() < canon.MaxSize/100*99 {
		t.Errorf("the manifest is not just inside the limit: it has %d bytes", info.Size())
	}
	for _, line := range []string{"verify m.json", "sign m.json", "show m.json", "check most.json"} {
		s.runWithin(forOneAtTheLimit, 0, line)
	}
	s.runWithin(forTwoAtTheLimit, 0, "diff m.json most.json")

	s.serveTools(padded(tools, canon.MaxSize-4096))
	s.runWithin(forOneAtTheLimit, 0, "scan --timeout 10m "+s.url)
}

func TestSizeOfOneTextJustInsideTheLimit(t *testing.T) {
	s := newLargeSite(t)
	s.write("text.json", `[{"name":"a","title":"`+strings.Repeat("x", canon.MaxSize-4096)+`"}]`)
	for _, line := range []string{"scan --sign -o m.json text.json", "verify m.json", "diff m.json text.json"} {
		s.runWithin(forOneAtTheLimit, 0, line)
	}
}

// These lists are inside the limit, but their manifests would not be.
func TestSizeOfAManifestPastTheLimit(t *testing.T) {
	s := newLargeSite(t)
	for _, count := range []int{41_000, 50_000, 60_000, 70_000, 91_000} {
		s.write("more.json", toolsOnOneLine(count))
		s.runWithin(forTwoAtTheLimit, 1, "scan --sign more.json")
	}
}

func TestSizeOfInputPastTheLimit(t *testing.T) {
	s := newLargeSite(t)
	s.write("past.json", padded("[]", canon.MaxSize+1))
	for _, line := range []string{
		"scan", "verify", "show", "check", "diff tools.json",
		"check tools.json --policy", "verify m.json --trust", "watch --once --config",
	} {
		s.runWithin(forOneAtTheLimit, 1, line+" past.json")
	}
	s.serveTools(padded("[]", canon.MaxSize))
	s.runWithin(forOneAtTheLimit, 1, "scan "+s.url)
}
