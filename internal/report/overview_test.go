package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
)

var formatsForPeople = []string{"text", "markdown", "html", "summary", "changelog"}

// manyFindings draws findings whose messages give their rule, so that a row can be checked against them.
func manyFindings(t *rapid.T) *review.Result {
	rules := rapid.SliceOfN(rapid.SampledFrom(finding.Rules()), 1, 80).Draw(t, "rules")
	r := &review.Result{Compares: true, PerServer: true}
	for i := range rapid.IntRange(1, 300).Draw(t, "findings") {
		f := finding.Finding{
			Rule:   rapid.SampledFrom(rules).Draw(t, "rule"),
			Fails:  rapid.Bool().Draw(t, "fails"),
			Server: "s",
			Kind:   finding.Tool,
			Name:   fmt.Sprintf("tool%03d", i),
		}
		f.Message = fmt.Sprint("said ", f.Rule, rapid.IntRange(0, 5).Draw(t, "message"))
		if f.Rule == finding.ToolRenamed {
			f.Before = json.RawMessage(fmt.Sprintf(`"old%03d"`, i))
			f.Message = fmt.Sprintf("said renamed from old%03d", i)
		}
		r.Findings = append(r.Findings, f)
	}
	return r
}

func TestEachRowIsTrueOfAllThatItCounts(t *testing.T) {
	rowPattern := regexp.MustCompile(`^  (\w+) +(?:(\d+) tools|(.*)): (?:(\d+) (.*)|(said .*))$`)
	rapid.Check(t, func(t *rapid.T) {
		r := manyFindings(t)
		out := render("summary", r, Style{})
		fails := true
		counted := 0
		for _, text := range strings.Split(out, "\n") {
			fails = fails && !strings.HasPrefix(text, "Findings that do not fail")
			var others int
			if _, err := fmt.Sscanf(text, "  and %d finding", &others); err == nil {
				counted += others
			}
			match := rowPattern.FindStringSubmatch(text)
			if match == nil {
				continue
			}
			class, tools, names, count, words, message := match[1], match[2], match[3], match[4], match[5], match[6]
			n := 0
			for _, f := range r.Findings {
				saysIt := f.Message == message || kindOf(&f).words == words
				if !saysIt || f.Fails != fails || string(f.Rule.Class()) != class {
					continue
				}
				n++
				if names != "" && !strings.Contains(names, f.Name) {
					t.Fatalf("%q lacks %s", text, f.Name)
				}
			}
			for _, stated := range []string{tools, count} {
				if stated != "" && stated != strconv.Itoa(n) {
					t.Fatalf("%q is true of %d", text, n)
				}
			}
			counted += n
		}
		if counted != len(r.Findings) || strings.Count(out, "\n") > maxSummaryLines {
			t.Fatalf("it counts %d of %d findings:\n%s", counted, len(r.Findings), out)
		}
	})
}

func TestARowDoesNotCountPromptsAsTools(t *testing.T) {
	r := &review.Result{Compares: true, PerServer: true}
	for i := range 40 {
		r.Findings = append(r.Findings, finding.Finding{
			Rule:    finding.DescriptionChanged,
			Server:  "s",
			Kind:    []finding.Kind{finding.Tool, finding.Prompt}[i%2],
			Name:    fmt.Sprint("name", i),
			Message: fmt.Sprint("message ", i),
		})
	}
	for _, format := range []string{"text", "markdown", "summary", "changelog"} {
		if out := render(format, r, Style{}); !strings.Contains(out, "40 items") {
			t.Errorf("%s:\n%s", format, out)
		}
	}
}

func TestEveryOverviewNamesTheToolsThatAreGone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := manyFindings(t)
		format := rapid.SampledFrom([]string{"text", "markdown", "summary"}).Draw(t, "format")
		// The first edit's heading ends the overview.
		details := regexp.MustCompile(`(?m)^<details>|^\w+  s/tool|^\w+  \d+ tools`)
		out := render(format, r, Style{})
		if strings.Count(out, "said") > 20 && len(r.Failing()) > 20 {
			out = details.Split(out, 2)[0]
		}
		for _, f := range r.Findings {
			isGone := f.Rule == finding.ToolRemoved || f.Rule == finding.ToolRenamed
			if isGone && (!strings.Contains(out, f.Name) || !strings.Contains(out, oldName(&f))) {
				t.Fatalf("%s is missing:\n%s", f.Name, out)
			}
		}
	})
}

func TestASummaryOfAnySizeHasFiftyLines(t *testing.T) {
	r := &review.Result{Compares: true, PerServer: true}
	for i := range 3000 {
		server := fmt.Sprint("server", i)
		r.Subjects = append(r.Subjects, review.Subject{Standing: review.Verified})
		r.Subjects[i].Server.Name = server
		for _, rule := range []finding.Rule{finding.ToolRemoved, finding.Rules()[i%len(finding.Rules())]} {
			f := finding.Finding{Rule: rule, Fails: i%5 > 0, Server: server, Kind: finding.Tool, Name: "t", Message: server + "\n"}
			r.Findings = append(r.Findings, f)
		}
	}
	out := render("summary", r, Style{Width: 40})
	if lines := strings.Count(out, "\n"); lines > 50 || !strings.Contains(out, "server2999/t") {
		t.Errorf("%d lines", lines)
	}
	if out := render("markdown", r, Style{}); len(out) > 65536 || !strings.Contains(out, "tools in all") {
		t.Errorf("a comment of %d bytes", len(out))
	}
}

// A rule that shared its words with another would be counted with it in a changelog.
func TestEachKindHasItsOwnWords(t *testing.T) {
	words := slices.Sorted(maps.Values(kindWords))
	if len(slices.Compact(words)) != len(kindWords) {
		t.Error(words)
	}
}

func withParameters(parameters string) string {
	return `[{"name":"t","inputSchema":{"type":"object","properties":{` + parameters + `}}}]`
}

func TestARenamedParameterIsOneEdit(t *testing.T) {
	const text, number = `{"type":"string"}`, `{"type":"number"}`
	nested := func(members string) string { return `"o":{"properties":{` + members + `}}` }
	for name, c := range map[string]struct{ before, after, want string }{
		"renamed":       {`"a":` + text, `"b":` + text, "the parameter a was renamed to b, which is optional"},
		"nested":        {nested(`"a":` + text), nested(`"b":` + text), "the parameter o.a was renamed to o.b"},
		"other schema":  {`"a":` + text, `"b":` + number, ""},
		"other parent":  {`"a":` + text + "," + nested(`"x":{}`), nested(`"x":{},"b":` + text), ""},
		"two are alike": {`"a":` + text + `,"c":` + text, `"b":` + text, ""},
	} {
		r := compared(t, withParameters(c.before), withParameters(c.after))
		for _, f := range Formats {
			out := f.Render(r, Style{})
			joins := c.want != "" && slices.Contains(formatsForPeople, f.Name)
			if strings.Contains(out, "new optional parameter") == joins || joins && !strings.Contains(out, c.want) {
				t.Errorf("%s, %s:\n%s", name, f.Name, out)
			}
		}
	}
}

func TestAChangelogNeverPassesAFailureForNoChanges(t *testing.T) {
	for rule, want := range map[finding.Rule]string{
		finding.SignerUntrusted:   "The changes are unknown",
		finding.ServerUnreachable: "The changes are unknown",
		finding.NotCaptured:       "may be incomplete",
		finding.TooManyParts:      "may be incomplete",
		finding.ClientDiffers:     "findings that are not changes",
	} {
		r := fleetOf(finding.Finding{Rule: rule, Fails: true, Server: "notes", Message: "why"})
		if out := render("changelog", r, Style{}); strings.Contains(out, "No changes") {
			t.Errorf("%s on one of many servers:\n%s", rule, out)
		}
		r.PerServer = false
		if out := render("changelog", r, Style{}); !strings.Contains(out, want) {
			t.Errorf("%s:\n%s", rule, out)
		}
	}
	if out := render("changelog", &review.Result{}, Style{}); !strings.Contains(out, "Nothing was compared") {
		t.Error(out)
	}
}
