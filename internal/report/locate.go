package report

import (
	"bytes"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/review"
)

// A locator finds the file and line that a finding is about.
type locator struct {
	// source is nil unless the new surface came from a file.
	source   *fileIndex
	subjects map[string]*fileIndex
}

func newLocator(r result) locator {
	l := locator{subjects: map[string]*fileIndex{}}
	if r.Source.Data != nil && r.Source.Name != "-" && !r.Source.Fetched {
		l.source = &fileIndex{File: r.Source}
	}
	for _, s := range r.Subjects {
		l.subjects[s.Name] = &fileIndex{File: s.File}
	}
	return l
}

// locate points into the new file, if there is one and it has the thing.
// Otherwise it points into the baseline, as near as that goes. A fetched baseline
// is no file that a reader could open, so the new file stands in for it.
func (l locator) locate(f *finding.Finding) (file string, line int) {
	index := l.subjects[f.File]
	name := f.Name
	isFetched := index != nil && index.Fetched
	if l.source != nil && (f.After != nil || isFetched) {
		index = l.source
	} else if f.Rule == finding.ToolRenamed {
		name = oldName(f)
	}
	if isFetched && f.Kind == "" {
		return index.Name, 1
	}
	if index == nil || f.Kind == "" || f.Line > 0 {
		return f.File, max(f.Line, 1)
	}
	return index.Name, max(index.line(f.Kind, name, f.Path), 1)
}

// width returns how many characters a line has, or 0 if the result does not hold its file.
func (l locator) width(file string, line int) int {
	index := l.subjects[file]
	if l.source != nil && l.source.Name == file {
		index = l.source
	}
	if index == nil {
		return 0
	}
	if index.widths == nil {
		for text := range bytes.Lines(index.Data) {
			index.widths = append(index.widths, utf8.RuneCount(bytes.TrimRight(text, "\r\n")))
		}
	}
	if line > len(index.widths) {
		return 0
	}
	return index.widths[line-1]
}

// oldName returns the name that a renamed tool has in the baseline.
func oldName(f *finding.Finding) string {
	if name, ok := asText(f.Before); ok {
		return name
	}
	return f.Name
}

// A fileIndex knows where a file's definitions are. It reads the file on first use.
type fileIndex struct {
	review.File
	places map[definitionKey]document.Doc
	widths []int
}

// A definitionKey names a definition. With no name it stands for the whole section of its kind.
type definitionKey struct {
	kind finding.Kind
	name string
}

// sections says where a surface has each kind.
var sections = map[finding.Kind]string{
	finding.Instructions: "/instructions",
	finding.Tool:         "/tools",
	finding.Prompt:       "/prompts",
	finding.Template:     "/resourceTemplates",
	finding.Resource:     "/resources",
}

// line returns the line of a place in a definition, or of the section that lacks the definition.
func (x *fileIndex) line(kind finding.Kind, name, path string) int {
	if x.places == nil {
		x.read()
	}
	if definition, ok := x.places[definitionKey{kind: kind, name: name}]; ok {
		return definition.Get(path).Line()
	}
	return x.places[definitionKey{kind: kind}].Line()
}

// read finds the definitions in every kind of file that can be a source.
func (x *fileIndex) read() {
	x.places = map[definitionKey]document.Doc{}
	// The review has read this file, and without it findings only lose their lines.
	docs, _ := document.Read(x.Name, x.Data)
	for _, doc := range docs {
		surface := unwrap(doc)
		// A file may also be a bare list of tools, or a single one.
		x.add(finding.Tool, surface.Items()...)
		x.add(finding.Tool, surface)
		for kind, path := range sections {
			section := surface.Get(path)
			x.add(kind, section.Items()...)
			x.places[definitionKey{kind: kind}] = section
		}
	}
}

// unwrap returns the surface inside a JSON-RPC reply or a manifest.
func unwrap(doc document.Doc) document.Doc {
	for _, path := range []string{"/result", "/ssx/surface"} {
		if inner := doc.Get(path); inner.Value != nil {
			doc = inner
		}
	}
	return doc
}

// add files definitions under every name that a policy format can give a tool.
func (x *fileIndex) add(kind finding.Kind, definitions ...document.Doc) {
	for _, d := range definitions {
		qualified := d.Text("/namespace") + ":" + d.Text("/name")
		for _, name := range []string{d.Text("/id"), qualified, d.Text("/name")} {
			x.places[definitionKey{kind: kind, name: name}] = d
		}
	}
}
