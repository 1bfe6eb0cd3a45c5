//go:build linux

package main

import (
	"fmt"
)

// A sample names the files for one number of generated tools.
type sample struct {
	tools    string
	changed  string // the same tools, each with a new description and a new required parameter
	manifest string
}

func (b *bench) writeSample(count int) (sample, error) {
	s := sample{
		tools:    fmt.Sprint("tools-", count),
		changed:  fmt.Sprint("changed-", count),
		manifest: fmt.Sprint("manifest-", count),
	}
	if err := b.write(s.tools, b.list(count, unchanged)); err != nil {
		return s, err
	}
	if err := b.write(s.changed, b.list(count, upgraded)); err != nil {
		return s, err
	}
	return s, b.run("scan", "--sign", "-o", s.manifest, s.tools)
}

func (b *bench) scanJob(s sample) job   { return b.ssx(0, "scan", "--sign", "-o", s.manifest, s.tools) }
func (b *bench) verifyJob(s sample) job { return b.ssx(0, "verify", s.manifest) }
func (b *bench) diffJob(s sample) job {
	return b.ssx(2, "diff", "--format", "json", s.manifest, s.changed)
}
func (b *bench) checkJob(s sample) job {
	return b.ssx(0, "check", "--fail-on", "untrusted", "--policy", s.policy(), s.tools)
}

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
		name   string
		rounds int
		job    func(sample) job
		// megabytes, if set, bounds the memory for 10,000 tools.
		megabytes float64
	}{
		{name: "`scan --sign`", rounds: 5, job: b.scanJob},
		{name: "`verify`", rounds: 5, job: b.verifyJob},
		{name: "`diff`", rounds: 3, job: b.diffJob, megabytes: 400},
		{name: "`check` with a policy", rounds: 3, job: b.checkJob, megabytes: 400},
	}
	for _, c := range commands {
		costs, err := medians(c.rounds, c.job(samples[0]), c.job(samples[1]))
		if err != nil {
			return err
		}
		small, large := costs[0], costs[1]
		b.growthRows(c.name, small, large)
		if c.megabytes > 0 {
			b.row(c.name+", 10,000 tools: memory", large.megabytes/c.megabytes, 1, "%.0f MB of %g", large.megabytes, c.megabytes)
		}
	}
	return nil
}

// measureDiff compares a diff in which every tool has changed with jq, and then waives each change.
func measureDiff(b *bench) error {
	s, err := b.writeSample(1_000)
	if err != nil {
		return err
	}
	costs, err := medians(11, b.diffJob(s), b.jq(s.changed))
	if err != nil {
		return err
	}
	diff, jq := costs[0], costs[1]
	b.row("`diff --format json`, 1,000 changed tools", diff.seconds/jq.seconds, 3, "%v; jq %v", diff, jq)

	var jobs []job
	for _, count := range []int{500, 5_000} {
		s, err := b.writeSample(count)
		if err != nil {
			return err
		}
		args := []string{"diff", s.manifest, s.changed}
		for i := range count {
			args = append(args, fmt.Sprintf("--ignore=*_%d:/", i))
		}
		jobs = append(jobs, b.ssx(0, args...))
	}
	costs, err = medians(3, jobs...)
	if err != nil {
		return err
	}
	few, many := costs[0], costs[1]
	b.row("`diff`, 500 to 5,000 tools, each with a waiver", many.seconds/few.seconds, maxGrowth, "%v to %v", few, many)
	return nil
}
