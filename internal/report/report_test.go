package report

import (
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
)

// Every run tries the same cases, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func compared(t testing.TB, before, after string) *review.Result {
	t.Helper()
	var surfaces [2]*manifest.Surface
	for i, text := range []string{before, after} {
		var err error
		if surfaces[i], err = scan.File([]byte(text), scan.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	baseline := review.Subject{
		File:     review.File{Name: "old.json", Data: []byte(before)},
		Standing: review.Unsigned,
		Server:   surfaces[0].Server,
	}
	r := &review.Result{
		Compares: true,
		Subjects: []review.Subject{baseline},
		Source:   review.File{Name: "new.json", Data: []byte(after)},
		Findings: diff.Surfaces(surfaces[0], surfaces[1]),
	}
	for i := range r.Findings {
		r.Findings[i].File = "old.json"
		r.Findings[i].Fails = r.Findings[i].Rule.Class().FailsByDefault()
	}
	return r
}

func render(format string, r *review.Result, style Style) string {
	i := slices.IndexFunc(Formats, func(f Format) bool { return f.Name == format })
	return Formats[i].Render(r, style)
}

const hostile = "\x1b[2J\u202e\U000e0041\n::error::x\n```\n``````\n</details><img src=x onerror=alert(1)> ##[error] @everyone [a](http://b) ]]> \x00 | #1"

// hostileReport has the text in every place that a server controls.
func hostileReport(t testing.TB) *review.Result {
	text, _ := json.Marshal(hostile)
	fill := strings.NewReplacer("X", string(text)).Replace
	return compared(t,
		fill(`{"serverInfo":{"name":X},"tools":[{"name":X,"description":"a","inputSchema":{"properties":{X:{"enum":[X,1]}}}}]}`),
		fill(`{"serverInfo":{},"instructions":X,"prompts":[{"name":X,"arguments":[{"name":X}]}],"tools":[
			{"name":X,"description":X,X:X,"inputSchema":{"properties":{X:{"enum":[1]}}}},
			{"name":"b","description":X,"annotations":{X:X},"inputSchema":{"type":X,"properties":{X:{X:X}}}}]}`))
}

func TestServerTextStaysText(t *testing.T) {
	r := hostileReport(t)
	surface, _ := scan.File(r.Source.Data, scan.Options{})
	outputs := map[string]string{"show": Surface(surface, nil, Style{Width: 40})}
	for _, f := range Formats {
		outputs[f.Name], outputs[f.Name+" wrapped"] = f.Render(r, Style{}), f.Render(r, Style{Width: 40, Full: true})
	}
	acts := regexp.MustCompile(`(?m)^\s*::|##\[`)
	for name, out := range outputs {
		if acts.MatchString(out) || strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && canon.Invisible(r) }) || !strings.Contains(out, "everyone") {
			t.Errorf("%s lets it through, or loses it:\n%s", name, out)
		}
	}
	if strings.Contains(outputs["html"], "<img") {
		t.Error("HTML has the server's tag")
	}
	if err := xml.Unmarshal([]byte(outputs["junit"]), new(any)); err != nil {
		t.Error(err)
	}
	if got, _ := pointer.Get(fixture.JSON(t, outputs["json"]), "/manifests/0/server"); got != hostile {
		t.Errorf("JSON changes the text to %q", got)
	}
	if prose := withoutCode(outputs["markdown"]); strings.Contains(prose, "everyone") || strings.Count(prose, "</details>") != 1 {
		t.Errorf("Markdown has it outside code:\n%s", prose)
	}
}

// withoutCode removes fenced blocks and code spans, by CommonMark's rules.
func withoutCode(markdown string) (prose string) {
	fence := ""
	for line := range strings.Lines(markdown) {
		if trimmed := strings.TrimSpace(line); fence != "" {
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, "`") == "" {
				fence = ""
			}
			continue
		} else if strings.HasPrefix(line, "```") && strings.HasSuffix(trimmed, "`diff") {
			fence = strings.TrimSuffix(trimmed, "diff")
			continue
		}
		open, runs := "", backticks().FindAllString(line, -1)
		for i, text := range backticks().Split(line, -1) {
			if open == "" {
				prose += text
			}
			if i < len(runs) && open == "" {
				open = runs[i]
			} else if i < len(runs) && open == runs[i] {
				open = ""
			}
		}
	}
	return prose
}

func TestOneEditOverManyToolsIsShownOnce(t *testing.T) {
	r := compared(t, string(fixture.Tools(30, false)), string(fixture.Tools(30, true)))
	out := render("text", r, Style{})
	for text, want := range map[string]int{"[-Lists-]{+Returns+}": 1, "this call worked": 1, "list_records_000029": 4} {
		if n := strings.Count(out, text); n != want {
			t.Errorf("%q is there %d times:\n%s", text, n, out)
		}
	}
	if n := strings.Count(render("text", r, Style{Full: true}), "this call worked"); n != 30 {
		t.Errorf("a full report shows %d witnesses", n)
	}
}

// distinctEdits gives each of n tools edits of its own.
func distinctEdits(t *testing.T, n int) *review.Result {
	var before, after []string
	for i := range n {
		before = append(before, fmt.Sprintf(`{"name":"t%d","description":"a","inputSchema":{"properties":{"p%[1]d":{}}}}`, i))
		after = append(after, fmt.Sprintf(`{"name":"t%d","description":"%s %[1]d","annotations":{"readOnlyHint":true},"inputSchema":{"properties":{"q%[1]d":{}}}}`, i, strings.Repeat("é##[ ", 40)))
	}
	return compared(t, "["+strings.Join(before, ",")+"]", "["+strings.Join(after, ",")+"]")
}

func TestSummaryFitsOneScreen(t *testing.T) {
	out := render("text", distinctEdits(t, 100), Style{Width: 80})
	screen := strings.Join(strings.SplitN(out, "\n", 25)[:24], "\n")
	if !regexp.MustCompile(`(?s)major version.*\n  breaking .*\n  text .*\n  added .*\n\nbreaking `).MatchString(screen) {
		t.Error(screen)
	}
	for line := range strings.Lines(out) {
		if utf8.RuneCountInString(strings.ReplaceAll(line, `\u005b`, "[")) > 81 {
			t.Fatalf("too long: %s", line)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	out := render("markdown", distinctEdits(t, 1000), Style{})
	if len(out) > 65536 || !strings.Contains(out, "did not fit in a comment") || !strings.HasSuffix(out, "</details>\n") {
		t.Errorf("%d bytes, ending %s", len(out), out[len(out)-200:])
	}
}

func TestSARIFLinesAndFingerprints(t *testing.T) {
	const before = "[\n{\"name\": \"a\"},\n{\"name\": \"b\",\n\"title\": \"x\"}]"
	const after = "{\"tools\": [{\"name\": \"b\",\n\"description\": \"new\",\n\"_meta\": {\n\"k\": 1}}]}"
	places := func(padding string) (places, fingerprints []any) {
		results, _ := pointer.Get(fixture.JSON(t, render("sarif", compared(t, padding+before, padding+after), Style{})), "/runs/0/results")
		for _, result := range results.([]any) {
			file, _ := pointer.Get(result, "/locations/0/physicalLocation/artifactLocation/uri")
			line, _ := pointer.Get(result, "/locations/0/physicalLocation/region/startLine")
			fingerprint, _ := pointer.Get(result, "/partialFingerprints/ssx~1v1")
			places, fingerprints = append(places, fmt.Sprint(file, ":", line)), append(fingerprints, fingerprint)
		}
		return places, fingerprints
	}
	lines, fingerprints := places("")
	moved, same := places("\n\n")
	if got := fmt.Sprint(lines, moved); got != "[old.json:2 new.json:2 old.json:4 new.json:3] [old.json:4 new.json:4 old.json:6 new.json:5]" {
		t.Error(got)
	}
	if !slices.Equal(fingerprints, same) || len(slices.Compact(same)) != 4 {
		t.Error(fingerprints, same)
	}
}

func TestWordDiffLosesNothing(t *testing.T) {
	words := rapid.StringMatching(`([ab]{1,3}|[ .\n]|日本){0,60}`)
	rapid.Check(t, func(t *rapid.T) {
		before, after := words.Draw(t, "before"), words.Draw(t, "after")
		var was, is string
		for _, p := range compareWords(before, after) {
			was, is = was+p.kept+p.removed, is+p.kept+p.inserted
		}
		if was != before || is != after {
			t.Fatalf("%q, %q", was, is)
		}
	})
}

func TestSplitWords(t *testing.T) {
	word := regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\pL\pN\pM_]+|\s+|(?s:.)`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "a_1 \t日本語 é\v"
		if got, want := splitWords(text), word.FindAllString(text, -1); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestOnlyTheCallerNamesFlags(t *testing.T) {
	long := strings.Repeat("word ", 100)
	var values []string
	for i := range 2000 {
		values = append(values, fmt.Sprint(i))
	}
	r := compared(t,
		`[{"name":"gone"},{"name":"a","description":"`+long+`one","y":[`+strings.Join(values, ",")+`]},{"name":"b","description":"x `+long+`one"}]`,
		`[{"name":"a","description":"`+long+`two","x":[`+strings.Join(values, ",")+`]},
		{"name":"b","description":"x `+long+`two"}]`)
	r.Subjects[0].Standing = review.Unverified
	r.Waived = r.Findings[:1]
	r.Findings = append(r.Findings, distinctEdits(t, 300).Findings...)
	hints := Advice{Full: "FULL", RequireTrust: "TRUST", Waive: "WAIVE", HTML: "HTML", JSON: "JSON"}

	wanted := map[string][]string{
		"text":     {"give TRUST to", "(FULL shows what is gone)", "FULL shows them", "FULL shows what was waived"},
		"json":     {"give TRUST to"},
		"markdown": {"`HTML` and `JSON` show all", "FULL shows what is gone"},
		"sarif":    {`"justification": "WAIVE"`},
		"junit":    {"(FULL shows all)"},
		"html":     {"Waived by WAIVE"},
	}
	// The page's style sheet has variables that look like flags.
	leftover := regexp.MustCompile(`--(full|trust|ignore|format)| shows (all|each|them|what)| show all|give  `)
	for _, f := range Formats {
		out := f.Render(r, Style{Advice: hints})
		for _, want := range wanted[f.Name] {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q", f.Name, want)
			}
		}
		if found := leftover.FindString(f.Render(r, Style{})); found != "" {
			t.Errorf("%s has %q without a hint", f.Name, found)
		}
	}
}

func TestAPolicysLineIsNamedOnce(t *testing.T) {
	for _, f := range []finding.Finding{
		{Rule: finding.PolicyMismatch, Message: "a.yaml:3: it differs"},
		{Rule: finding.PolicyWeakened, Message: "it differs"},
	} {
		f.Kind = finding.Tool
		f.File = "a.yaml"
		f.Line = 3
		out := Text.Render(&review.Result{Findings: []finding.Finding{f}}, Style{})
		if strings.Count(out, "a.yaml:3") != 1 {
			t.Error(out)
		}
	}
}

// fleetOf returns the result of watching the servers that findings name.
func fleetOf(findings ...finding.Finding) *review.Result {
	subject := review.Subject{File: review.File{Name: "notes.json"}, Standing: review.Verified}
	return &review.Result{Compares: true, PerServer: true, Subjects: []review.Subject{subject}, Findings: findings}
}

func TestClientDiffersIsAboutTheServer(t *testing.T) {
	const message = "the entry in .mcp.json runs something else"
	r := fleetOf(
		finding.Finding{Rule: finding.ClientDiffers, Fails: true, Server: "notes", File: "notes.json", Message: message},
		finding.Finding{Rule: finding.ServerUnreachable, Fails: true, Server: "notes", Message: "it is down"},
	)
	for format, want := range map[string]string{
		"text":     "risky  notes  client-differs\n  " + message,
		"json":     `"message": "` + message,
		"markdown": "**risky** notes: " + message,
		"sarif":    `"text": "notes: ` + message,
		"junit":    `<testcase classname="notes" name="client-differs">`,
		"html":     `<span class="class">risky</span> ` + message,
	} {
		if out := render(format, r, Style{}); !strings.Contains(out, want) || !strings.Contains(out, "it is down") {
			t.Errorf("%s lacks %q or the other finding:\n%s", format, want, out)
		}
	}
}
