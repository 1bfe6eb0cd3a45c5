//go:build linux

package main

import (
	"fmt"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// signed writes n tools and their manifest.
func (b *bench) signed(n int) (tools, manifest string) {
	tools, manifest = b.write(fmt.Sprint("tools-", n), fixture.Tools(n, false)), fmt.Sprint("manifest-", n)
	b.ssx(0, "scan", "--sign", "-o", manifest, tools)()
	return tools, manifest
}

func files(b *bench) {
	jq := func(file string) job { return b.job(0, "jq", "-cS", ".", file) }
	_, manifest := b.signed(25)
	c := byTurns(101, b.ssx(0, "verify", manifest), jq(manifest))
	b.row("`verify`, 25 tools", c[0].seconds/c[1].seconds, 0.75, "%v; jq %v", c[0], c[1])

	tools, manifest := b.signed(10_000)
	c = byTurns(11, b.ssx(0, "scan", "--sign", "-o", manifest, tools), b.ssx(0, "verify", manifest), jq(tools))
	b.row("`scan --sign`, 10,000 tools", c[0].seconds/c[2].seconds, 1, "%v; jq %v", c[0], c[2])
	b.row("its memory", c[0].megabytes/500, 1, "%.0f MB of 500", c[0].megabytes)
	b.row("`verify` of that manifest", c[1].seconds/c[2].seconds, 1, "%v; jq %v", c[1], c[2])
}

func growth(b *bench) {
	var scan, verify, diff, check []job
	for _, n := range []int{1_000, 10_000} {
		tools, manifest := b.signed(n)
		changed, policy := b.write(tools+"-changed", fixture.Tools(n, true)), tools+"-policy"
		b.ssx(0, "policy", "init", "-o", policy, tools)()
		scan, verify = append(scan, b.ssx(0, "scan", "--sign", "-o", manifest, tools)), append(verify, b.ssx(0, "verify", manifest))
		diff, check = append(diff, b.ssx(2, "diff", manifest, changed)), append(check, b.ssx(0, "check", "--policy", policy, tools))
	}
	b.tenfold("`scan --sign`", byTurns(7, scan...))
	b.tenfold("`verify`", byTurns(7, verify...))
	c := byTurns(3, diff...)
	b.row("`diff`, 1,000 tools with four edits each", c[0].seconds/2, 1, "%v of 2 s", c[0])
	b.tenfold("`diff`", c)
	c = byTurns(3, check...)
	b.row("`check`, 1,000 tools and their definitions", c[0].seconds/2, 1, "%v of 2 s", c[0])
	b.tenfold("`check`", c)
}

// tenfold compares the costs for 1,000 and for 10,000.
func (b *bench) tenfold(command string, c []cost) {
	b.row(command+", 1,000 to 10,000: time", c[1].seconds/c[0].seconds, 12, "%v to %v", c[0], c[1])
	b.row(command+", 1,000 to 10,000: memory", c[1].megabytes/c[0].megabytes, 12, "%.0f to %.0f MB", c[0].megabytes, c[1].megabytes)
}
