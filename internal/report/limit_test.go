package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
)

func memberChange(server, after string) finding.Finding {
	return finding.Finding{
		Rule:    finding.DescriptionChanged,
		Fails:   true,
		Server:  server,
		Kind:    finding.Tool,
		Name:    "tool",
		Path:    "/member",
		Message: "it changed",
		After:   json.RawMessage(after),
	}
}

func TestAHugeValueIsLeftOutOfAFleetsReport(t *testing.T) {
	for name, value := range map[string]string{
		"deep":      strings.Repeat("[", 190) + strings.Repeat("0,", 50_000) + "0" + strings.Repeat("]", 190),
		"lines":     `"` + strings.Repeat(`\n`, 1_500_000) + `"`,
		"invisible": `"` + strings.Repeat("\x7f", 2_000_000) + `"`,
	} {
		r := fleetOf(memberChange("big", value), memberChange("small", `"a new text"`))
		for _, f := range Formats {
			out := f.Render(r, Style{Full: true})
			if len(out) > 50_000 || !strings.Contains(out, "shows 1 finding without values") {
				t.Errorf("%s, %s: %d bytes: %.300s", name, f.Name, len(out), out)
			}
		}
		if out := Text.Render(r, Style{}); !strings.Contains(out, "a new text") {
			t.Errorf("%s: the other server's value is gone", name)
		}
	}
}

func TestOneComparisonIsShownWhole(t *testing.T) {
	r := fleetOf(memberChange("big", `"`+strings.Repeat("a", maxFindingSize)+`"`))
	r.PerServer = false
	if out := Text.Render(r, Style{}); len(out) < maxFindingSize {
		t.Error(out)
	}
}

func TestNoServerCrowdsOutAnother(t *testing.T) {
	worse := memberChange("flood", `"x"`)
	worse.Rule = finding.ToolRemoved
	worse.Fails = false
	findings := slices.Repeat([]finding.Finding{worse}, 1000)
	findings = append(findings, memberChange("flood", `"fails"`), memberChange("quiet", `"y"`))
	shown := limited(fleetOf(findings...), 10_000)

	var report struct {
		OK                 bool
		Counts             map[string]int
		Shortened, Omitted int
		Findings           []struct{ Server, After string }
	}
	out := jsonReport(shown, Style{})
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		t.Fatal(err)
	}
	if len(out) > 15_000 || report.OK || report.Counts["breaking"] != 1000 {
		t.Error(out)
	}
	if report.Omitted == 0 || report.Omitted+len(report.Findings) != len(findings) {
		t.Errorf("%d are shown, and %d omitted", len(report.Findings), report.Omitted)
	}
	last := report.Findings[len(report.Findings)-2:]
	if last[0].After != "fails" || last[1].Server != "quiet" {
		t.Error(last)
	}
}
