//go:build linux

// Command speed builds ssx, times it as a whole process, and prints the table of
// docs/measurements.md. Arguments choose among the groups of rows. It needs jq,
// and npm for the live server. It exits with 1 if a row is past its bound.
//
//	go run ./tools/speed [files] [diff] [live] [growth] [watch] [guard] [result]
package main

import (
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

// A group is some rows of the table, which can be measured by themselves.
type group struct {
	name    string
	measure func(*bench) error
}

var groups = []group{
	{name: "files", measure: measureFiles},
	{name: "diff", measure: measureDiff},
	{name: "live", measure: measureLive},
	{name: "growth", measure: measureGrowth},
	{name: "watch", measure: measureWatch},
	{name: "guard", measure: measureGuard},
	{name: "result", measure: measureLargeResult},
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == mockArgument {
		os.Args = os.Args[1:]
		mock.Main()
		return
	}
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "ssx-speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b, err := newBench(dir)
	if err != nil {
		return err
	}
	fmt.Println("| Work | Measured | Ratio | At most |")
	fmt.Println("|---|---|---|---|")
	for _, g := range chosen {
		if err := g.measure(b); err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
	}
	if b.missed > 0 {
		return fmt.Errorf("rows past their bound: %d", b.missed)
	}
	return nil
}

// choose returns the named groups, or all of them if there are no names.
func choose(names []string) ([]group, error) {
	if len(names) == 0 {
		return groups, nil
	}
	var chosen []group
	for _, name := range names {
		i := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown group %q; the groups are files, diff, live, growth, watch, guard and result", name)
		}
		chosen = append(chosen, groups[i])
	}
	return chosen, nil
}
