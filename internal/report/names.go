package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

// maxNameLength is how much of a name is shown where the name is not the point.
const maxNameLength = 80

// Describe names a server for a message. It holds the server's text.
func Describe(server manifest.Server, tools int) string {
	name := "an unnamed server"
	if server.Name != "" {
		name = `"` + clip(server.Name, 200) + `"`
	}
	name = strings.TrimSpace(name + " " + clip(server.Version, maxNameLength))
	return name + " with " + plural(tools, "tool")
}

// subjectName names what a finding is about.
func subjectName(f *finding.Finding) string {
	switch {
	case f.Kind == finding.Tool:
		return cmp.Or(f.Name, `""`)
	case f.Kind == finding.Instructions:
		return strings.TrimSpace(f.Name + " instructions")
	case f.Rule == finding.ClientDiffers:
		// The manifest is not at fault, and the message names the client's file.
		return cmp.Or(f.Server, f.File)
	case f.Kind == "":
		return cmp.Or(f.Name, f.File)
	case f.Name == "":
		return string(f.Kind) + "s"
	}
	return string(f.Kind) + "/" + f.Name
}

// withServerNames returns copies of findings that have their server in their name.
func withServerNames(findings []*finding.Finding) []*finding.Finding {
	list := make([]*finding.Finding, len(findings))
	for i, f := range findings {
		named := *f
		named.Name = f.Server
		if f.Name != "" {
			named.Name += "/" + f.Name
		}
		list[i] = &named
	}
	return list
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// clip ends a text with an ellipsis after limit characters.
func clip(text string, limit int) string {
	characters := 0
	for offset := range text {
		if characters >= limit {
			return text[:offset] + "…"
		}
		characters++
	}
	return text
}

// capitalise is for ssx's own sentences, which start with an ASCII character.
func capitalise(sentence string) string {
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}
