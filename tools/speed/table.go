//go:build linux

package main

import "fmt"

const (
	// maxGrowth bounds what ten times the input may cost.
	maxGrowth = 12
	// noGrowth allows for the collector's timing, which moves memory by some megabytes.
	noGrowth = 1.25
)

// row prints a ratio, its bound, and the figures that it comes from.
func (b *bench) row(work string, ratio, bound float64, figures string, args ...any) {
	verdict := ""
	if ratio > bound {
		verdict = " **missed**"
		b.missed++
	}
	fmt.Printf("| %s | %s | %.2f×%s | %g× |\n", work, fmt.Sprintf(figures, args...), ratio, verdict, bound)
}

// growthRows compares the cost for 1,000 with the cost for 10,000.
func (b *bench) growthRows(command string, small, large cost) {
	b.row(command+", 1,000 to 10,000: time", large.seconds/small.seconds, maxGrowth, "%v to %v", small, large)
	b.row(command+", 1,000 to 10,000: memory", large.megabytes/small.megabytes, maxGrowth,
		"%.0f to %.0f MB", small.megabytes, large.megabytes)
}
