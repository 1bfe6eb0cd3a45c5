//go:build linux

package main

import (
	"fmt"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// A sample names the files for one number of generated tools.
type sample struct {
	tools    string
	changed  string // the same tools, with four edits each
	manifest string
}

func (b *bench) writeSample(count int) (sample, error) {
	s := sample{
		tools:    fmt.Sprint("tools-", count),
		changed:  fmt.Sprint("changed-", count),
		manifest: fmt.Sprint("manifest-", count),
	}
	if err := b.write(s.tools, fixture.Tools(count, false)); err != nil {
		return s, err
	}
	if err := b.write(s.changed, fixture.Tools(count, true)); err != nil {
		return s, err
	}
	return s, b.run("scan", "--sign", "-o", s.manifest, s.tools)
}

func (b *bench) scanJob(s sample) job   { return b.ssx(0, "scan", "--sign", "-o", s.manifest, s.tools) }
func (b *bench) verifyJob(s sample) job { return b.ssx(0, "verify", s.manifest) }
func (b *bench) diffJob(s sample) job   { return b.ssx(2, "diff", s.manifest, s.changed) }
func (b *bench) checkJob(s sample) job  { return b.ssx(0, "check", "--policy", s.policy(), s.tools) }

// policy names the folder of the tools' policy, which only measureGrowth writes.
func (s sample) policy() string { return s.tools + "-policy" }

// measureFiles compares signing and verifying with jq.
func measureFiles(b *bench) error {
	small, err := b.writeSample(25)
	if err != nil {
		return err
	}
	costs, err := medians(101, b.verifyJob(small), b.jq(small.manifest))
	if err != nil {
		return err
	}
	verify, jq := costs[0], costs[1]
	b.row("`verify`, 25 tools", verify.seconds/jq.seconds, 0.75, "%v; jq %v", verify, jq)

	large, err := b.writeSample(10_000)
	if err != nil {
		return err
	}
	costs, err = medians(11, b.scanJob(large), b.verifyJob(large), b.jq(large.tools))
	if err != nil {
		return err
	}
	scan, verify, jq := costs[0], costs[1], costs[2]
	b.row("`scan --sign`, 10,000 tools", scan.seconds/jq.seconds, 1, "%v; jq %v", scan, jq)
	b.row("its memory", scan.megabytes/500, 1, "%.0f MB of 500", scan.megabytes)
	b.row("`verify` of that manifest", verify.seconds/jq.seconds, 1, "%v; jq %v", verify, jq)
	return nil
}

// measureGrowth compares each command on 1,000 tools and on 10,000.
func measureGrowth(b *bench) error {
	var samples []sample
	for _, count := range []int{1_000, 10_000} {
		s, err := b.writeSample(count)
		if err != nil {
			return err
		}
		if err := b.run("policy", "init", "-o", s.policy(), s.tools); err != nil {
			return err
		}
		samples = append(samples, s)
	}
	commands := []struct {
		name     string
		rounds   int
		job      func(sample) job
		timedRow string // If this is set, the run on 1,000 tools gets a row with a bound of 2 s.
	}{
		{name: "`scan --sign`", rounds: 7, job: b.scanJob},
		{name: "`verify`", rounds: 7, job: b.verifyJob},
		{name: "`diff`", rounds: 3, job: b.diffJob, timedRow: "1,000 tools with four edits each"},
		{name: "`check`", rounds: 3, job: b.checkJob, timedRow: "1,000 tools and their definitions"},
	}
	for _, c := range commands {
		costs, err := medians(c.rounds, c.job(samples[0]), c.job(samples[1]))
		if err != nil {
			return err
		}
		small, large := costs[0], costs[1]
		if c.timedRow != "" {
			b.row(c.name+", "+c.timedRow, small.seconds/2, 1, "%v of 2 s", small)
		}
		b.growthRows(c.name, small, large)
	}
	return nil
}
