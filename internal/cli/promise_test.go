package cli

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

var update = flag.Bool("update", false, "add new commands, flags and rules to testdata/promised.txt")

func offered() (lines []string) {
	app := new(invocation).app()
	for _, c := range everyCommand(app.Name, app.Commands) {
		lines = append(lines, c.HelpName)
		for _, f := range c.Flags {
			for _, name := range f.Names() {
				line := c.HelpName + " " + strings.Repeat("-", min(len(name), 2)) + name
				if takesValue(c, name) {
					line += " VALUE"
				}
				lines = append(lines, line)
			}
		}
		for format := range strings.FieldsSeq(complete(app, append(strings.Fields(c.HelpName)[1:], "--format"))) {
			lines = append(lines, c.HelpName+" --format "+format)
		}
	}
	for _, rule := range finding.Rules() {
		lines = append(lines, "rule "+string(rule)+" "+string(rule.Class()))
	}
	return lines
}

// The record only grows: -update adds lines, and takes none away.
func TestNoCommandFlagOrRuleIsLost(t *testing.T) {
	const path = "../../testdata/promised.txt"
	promised := strings.FieldsFunc(string(fixture.Read(t, path)), func(r rune) bool { return r == '\n' })
	now := offered()
	for _, line := range promised {
		if !slices.Contains(now, line) {
			t.Errorf("%q was released, and is gone", line)
		}
	}
	added := slices.DeleteFunc(now, func(line string) bool { return slices.Contains(promised, line) })
	if *update {
		all := slices.Sorted(slices.Values(append(promised, added...)))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if len(added) > 0 {
		t.Errorf("%q are new; promise them with go test ./internal/cli -update", added)
	}
}
