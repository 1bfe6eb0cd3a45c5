package report

import (
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// Surface lays a whole surface out for a person to read, after the notes. It leaves no member out.
func Surface(s *manifest.Surface, notes []string, style Style) string {
	p := printer{style: style}
	p.print("", lineOf(strong.escape(Describe(s.Server, len(s.Tools)))))
	p.printFact("Protocol", s.Protocol)
	p.printFact("At", s.Server.URL)
	p.printFact("Package", s.Server.Package)
	for _, note := range notes {
		p.print("", lineOf(faint.escape(note)))
	}

	if s.Instructions != nil && *s.Instructions != "" {
		p.blankLine()
		p.print("", lineOf(strong.of("Instructions")))
		p.print("  ", quote("", *s.Instructions)...)
	}
	p.printDefinitions("Tool", s.Tools)
	p.printDefinitions("Prompt", s.Prompts)
	p.printDefinitions("Template", s.Templates)
	p.printDefinitions("Resource", s.Resources)
	return safetext.Defuse(p.String())
}

func (p *printer) printFact(label, value string) {
	if value != "" {
		p.print("", lineOf(faint.escape(label+" "+value)))
	}
}

func (p *printer) printDefinitions(kind string, definitions []manifest.Definition) {
	sorted := slices.Clone(definitions)
	slices.SortStableFunc(sorted, func(a, b manifest.Definition) int {
		return strings.Compare(a.Name(), b.Name())
	})
	if len(sorted) > 0 {
		p.blankLine()
	}
	for _, d := range sorted {
		outline := p.shorten(outliner{}.definition(d), d.Name())
		heading := []span{faint.of(kind + " "), strong.escape(d.Name()), normal.of(phrase("  ", outline.facts, ""))}
		p.print("", line{spans: heading, hang: "    "})
		p.print("  ", outline.body()...)
	}
}
