package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// A Catalog is the tools that a caller may use, and why not the others.
type Catalog struct {
	Tools    []map[string]any `json:"tools"`
	Excluded []Exclusion      `json:"excluded"`
}

// An Exclusion is a tool that a caller may not use.
type Exclusion struct {
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
}

// JSON writes the catalogue for programs.
func (c Catalog) JSON() string {
	return JSON(Catalog{append([]map[string]any{}, c.Tools...), append([]Exclusion{}, c.Excluded...)})
}

// Text writes the catalogue for people.
func (c Catalog) Text(style Style) string {
	p := printer{style: style}
	p.print("", marked("", strong, fmt.Sprintf("Eligible: %d of %s", len(c.Tools), plural(len(c.Tools)+len(c.Excluded), "tool"))))
	entry := func(name, text string) {
		p.print("  ", line{spans: []span{{notable, safetext.Line(name)}, {normal, strings.TrimRight("  "+safetext.Line(text), " ")}}})
	}
	for _, tool := range c.Tools {
		doc := document.Doc{Value: tool}
		entry(doc.Text("/name"), clip(strings.Join(strings.Fields(cmp.Or(doc.Text("/_meta/summary"), doc.Text("/description"))), " "), 120))
	}
	if len(c.Excluded) > 0 {
		p.print("", line{}, marked("", strong, fmt.Sprint("Excluded: ", len(c.Excluded))))
	}
	for _, e := range c.Excluded {
		entry(e.Tool, e.Reason)
	}
	return safetext.Defuse(p.String())
}
