//go:build linux

// Command speed builds ssx, times it as a whole process, and prints the table of
// docs/measurements.md. Arguments choose among the groups of rows. It needs jq,
// and npm for the live server. It exits with 1 if a row is past its bound.
//
//	go run ./tools/speed [files] [live] [growth] [watch] [guard]
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
)

type group struct {
	name    string
	measure func(*bench)
}

var groups = []group{{"files", files}, {"live", live}, {"growth", growth}, {"watch", watch}, {"guard", guard}}

func main() {
	log.SetFlags(0)
	chosen := slices.DeleteFunc(groups, func(g group) bool { return len(os.Args) > 1 && !slices.Contains(os.Args[1:], g.name) })
	if len(chosen) < len(os.Args)-1 {
		log.Fatal("usage: go run ./tools/speed [files] [live] [growth] [watch] [guard]")
	}
	if !measure(chosen) {
		os.Exit(1)
	}
}

func measure(groups []group) (withinBounds bool) {
	dir := must(os.MkdirTemp("", "ssx-speed"))
	defer os.RemoveAll(dir)
	b := newBench(dir)
	fmt.Println("| Work | Measured | Ratio | At most |\n|---|---|---|---|")
	for _, g := range groups {
		g.measure(b)
	}
	return !b.missed
}

// row prints a ratio, and the figures that it comes from.
func (b *bench) row(work string, ratio, most float64, figures string, args ...any) {
	verdict := ""
	if ratio > most {
		verdict, b.missed = " **missed**", true
	}
	fmt.Printf("| %s | %s | %.2f×%s | %g× |\n", work, fmt.Sprintf(figures, args...), ratio, verdict, most)
}

// A measurement cannot go on after an error. A panic lets its servers be stopped.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
