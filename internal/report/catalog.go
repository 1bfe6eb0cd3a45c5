package report

import (
	"cmp"
	"fmt"
	"strings"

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

// JSON writes the catalogue for programs. An empty list is an array and not null.
func (c Catalog) JSON() string {
	if c.Tools == nil {
		c.Tools = []map[string]any{}
	}
	if c.Excluded == nil {
		c.Excluded = []Exclusion{}
	}
	return JSON(c)
}

// Text writes the catalogue for people.
func (c Catalog) Text(style Style) string {
	p := printer{style: style}
	total := plural(len(c.Tools)+len(c.Excluded), "tool")
	p.print("", lineOf(strong.of(fmt.Sprintf("Eligible: %d of %s", len(c.Tools), total))))
	for _, tool := range c.Tools {
		name, _ := tool["name"].(string)
		p.print("  ", catalogEntry(name, toolSummary(tool)))
	}

	if len(c.Excluded) > 0 {
		p.blankLine()
		p.print("", lineOf(strong.of(fmt.Sprintf("Excluded: %d", len(c.Excluded)))))
	}
	for _, e := range c.Excluded {
		p.print("  ", catalogEntry(e.Tool, e.Reason))
	}
	return safetext.Defuse(p.String())
}

func catalogEntry(name, text string) line {
	text = strings.TrimRight("  "+text, " ")
	return lineOf(notable.escape(name), normal.escape(text))
}

// toolSummary says on one short line what a tool does.
func toolSummary(tool map[string]any) string {
	meta, _ := tool["_meta"].(map[string]any)
	summary, _ := meta["summary"].(string)
	description, _ := tool["description"].(string)
	words := strings.Fields(cmp.Or(summary, description))
	return clip(strings.Join(words, " "), defaultRowWidth)
}
