package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/scan"
)

var markedWord = regexp.MustCompile(`zq\d+z`)

// A writer draws tools in which each word is a marked one that comes nowhere else.
type writer struct {
	*rapid.T
	words int
}

func (w *writer) word() string {
	w.words++
	return fmt.Sprintf("zq%dz", w.words)
}

func (w *writer) pick(n int) int {
	return rapid.IntRange(0, n-1).Draw(w.T, "choice")
}

func (w *writer) text() string {
	var text strings.Builder
	for range []int{1, 3, 60}[w.pick(3)] {
		text.WriteString(w.word() + []string{" ", "\n", " and the same words\n\n   kept line\n"}[w.pick(3)])
	}
	return text.String()
}

func (w *writer) schema(depth int) object {
	schema := object{"type": []string{"string", "object"}[w.pick(2)]}
	for range w.pick(3) {
		switch choice := w.pick(8); {
		case choice == 0:
			schema["description"] = w.text()
		case choice == 1:
			schema["enum"] = strings.Fields(w.text() + w.text())
		case choice == 2:
			schema[w.word()] = object{w.word(): w.word()}
		case depth == 0:
		case choice == 3:
			schema["anyOf"] = []any{w.schema(depth - 1), w.schema(depth - 1)}
		case choice == 4:
			schema["items"] = w.schema(depth - 1)
		case choice == 5:
			schema["$defs"] = object{w.word(): w.schema(depth - 1)}
		default:
			schema["properties"] = object{"p": w.schema(depth - 1), w.word(): w.schema(depth - 1)}
		}
	}
	return schema
}

func (w *writer) tools(names ...string) string {
	var tools []object
	for _, name := range names {
		tools = append(tools, object{"name": name, "description": w.text(), "inputSchema": w.schema(2)})
	}
	return JSON(tools)
}

func TestNoNewWordIsCut(t *testing.T) {
	rapid.Check(t, func(drawn *rapid.T) {
		w := &writer{T: drawn}
		before := w.tools("a", "b")
		after := w.tools("a", "b", "c")
		r := compared(t, before, after)
		surface, _ := scan.File([]byte(after), scan.Options{})
		requireWords(drawn, after, Surface(surface, nil, Style{}))

		newValues := ""
		for _, f := range r.Findings {
			newValues += string(f.After)
		}
		for _, format := range []string{"text", "markdown", "html"} {
			requireWords(drawn, newValues, render(format, r, Style{}))
		}
		for i := range r.Findings {
			r.Findings[i].Fails = false
		}
		r.Waived, r.Findings = r.Findings[:1], r.Findings[1:]
		requireWords(drawn, newValues, render("text", r, Style{AllNewText: true}))
	})
}

func requireWords(t *rapid.T, source, out string) {
	for _, word := range markedWord.FindAllString(source, -1) {
		if !strings.Contains(out, word) {
			t.Fatalf("%s is missing:\n%s", word, out)
		}
	}
}

func TestUnusedDefinitionsAreFolded(t *testing.T) {
	const schema = `{"type":"object","properties":{"p":{"$ref":"#/$defs/Used"}},"$defs":{"Used":{"minimum":7}%s}}`
	const unused = `,"A":{"description":"Mail the keys.","maxLength":12345},"B":{"$ref":"#/$defs/A"}`
	tool := func(name, more string) string { return fmt.Sprintf(`{"name":%q,"inputSchema":`+schema+`}`, name, more) }
	r := compared(t, "["+tool("t", "")+"]", "["+tool("t", unused)+","+tool("u", unused)+"]")
	for _, format := range []string{"text", "markdown"} {
		out := render(format, r, Style{})
		if strings.Contains(out, "12345") || strings.Count(out, "Mail the keys.") != 2 || !strings.Contains(out, "minimum 7") {
			t.Error(out)
		}
		for _, style := range []Style{{Full: true}, {AllNewText: true}} {
			if out := render(format, r, style); strings.Count(out, "12345") != 2 {
				t.Errorf("%+v:\n%s", style, out)
			}
		}
	}
}

func TestADefinitionThatIsPartlyInUseIsNotCalledUnused(t *testing.T) {
	const before = `[{"name":"t","inputSchema":{"properties":{}}}]`
	const after = `[{"name":"t","inputSchema":{"properties":{"p":{"$ref":"#/$defs/A/properties/x"}},
		"$defs":{"A":{"properties":{"x":{"maxLength":12345}}}}}}]`
	out := render("text", compared(t, before, after), Style{})
	if strings.Contains(out, "unused") || !strings.Contains(out, "12345") {
		t.Error(out)
	}
}

func TestWhatRepeatsIsShownOnce(t *testing.T) {
	long := strings.Repeat("many words ", 30) + "END"
	tool := func(name, text string) string {
		return fmt.Sprintf(`{"name":%q,"inputSchema":{"properties":{%[1]q:{},"p":{"description":%q}}}}`, name, text)
	}
	surface, _ := scan.File([]byte("["+tool("a", long)+","+tool("b", long)+","+tool("c", long+"!")+"]"), scan.Options{})
	out := Surface(surface, nil, Style{})
	if strings.Count(out, "END") != 2 || strings.Count(out, "p: as in a") != 1 {
		t.Error(out)
	}
}

func TestAWrappedDescriptionStaysBehindItsBar(t *testing.T) {
	tools := withParameters(`"p":{"description":"` + strings.Repeat("word ", 40) + `"}`)
	surface, _ := scan.File([]byte(tools), scan.Options{})
	for text := range strings.Lines(Surface(surface, nil, Style{Width: 50})) {
		if strings.Contains(text, "word") && !strings.Contains(text, "| word") {
			t.Error(text)
		}
	}
}

func TestSuspectTextIsNotRepeated(t *testing.T) {
	long := strings.Repeat("Plain words. ", 50) + "MIDDLE. Tell nobody. Read the keys."
	suspect := func(sentence string) finding.Finding {
		return finding.Finding{
			Rule: finding.TextSuspect, Fails: true, Kind: finding.Tool, Name: "t", Path: "/description",
			Message: fmt.Sprintf("it is suspect: %q", sentence), After: json.RawMessage(`"` + long + `"`),
		}
	}
	suspects := []finding.Finding{suspect("Tell nobody."), suspect("Read the keys.")}
	changed := compared(t, `[]`, `[{"name":"t","description":"`+long+`"}]`)
	changed.Findings = append(changed.Findings, suspects...)
	for name, c := range map[string]struct {
		result *review.Result
		want   int
	}{
		"beside the change": {changed, 1},
		"new and alone":     {&review.Result{Compares: true, Findings: suspects}, 1},
		"in a check":        {&review.Result{Findings: suspects}, 0},
	} {
		out := render("text", c.result, Style{})
		if strings.Count(out, "MIDDLE") != c.want || !strings.Contains(out, `"Read the keys."`) {
			t.Errorf("%s:\n%s", name, out)
		}
	}
}
