package main

import (
	"os"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/cli"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if status := cli.Run(args, nil, &out, &out); status != 0 {
		t.Fatalf("ssx %v: exit status %d: %s", args, status, &out)
	}
	return out.String()
}

func TestRulesPageIsTheTable(t *testing.T) {
	const path = "docs/rules.md"
	want := "# Rules\n\nIds are permanent. [Findings](findings.md) explains the classes. This is the output of\n`ssx rules --format markdown`.\n\n" +
		output(t, "rules", "--format", "markdown")
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if string(fixture.Read(t, path)) != want {
		t.Errorf("%s is stale; run go test . -update", path)
	}
}

func TestEveryCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	manual := string(fixture.Read(t, "docs/commands.md"))
	for command := range strings.FieldsSeq(output(t, "--generate-bash-completion")) {
		if !strings.Contains(output(t, command, "--help"), "Example:") || !strings.Contains(manual, "`ssx "+command) {
			t.Error(command)
		}
	}
}
