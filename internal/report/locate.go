package report

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/review"
)

// A finder gives findings their lines.
type finder struct {
	source   *index // nil for a live server
	subjects map[string]*index
}

func newFinder(r result) finder {
	f := finder{subjects: map[string]*index{}}
	if r.Source.Data != nil && r.Source.Name != "-" {
		f.source = &index{File: r.Source}
	}
	for _, s := range r.Subjects {
		f.subjects[s.Name] = &index{File: s.File}
	}
	return f
}

// find points into the new file, if there is one and it has the thing, and
// otherwise into the baseline, as near as that goes.
func (fd finder) find(f finding.Finding) (file string, line int) {
	in := fd.subjects[f.File]
	if fd.source != nil && f.After != nil {
		in = fd.source
	} else if name, renamed := decode(f.Before).(string); renamed && f.Rule == finding.ToolRenamed {
		f.Name = name
	}
	if in == nil || f.Kind == "" || f.Line > 0 {
		return f.File, max(f.Line, 1)
	}
	return in.Name, max(in.line(f), 1)
}

// An index knows where a file's definitions are. It reads the file on first use.
type index struct {
	review.File
	definitions map[[2]string]document.Doc // by kind and name; the nameless one is the section
}

func (x *index) line(f finding.Finding) int {
	if x.definitions == nil {
		x.read()
	}
	if definition, ok := x.definitions[[2]string{string(f.Kind), f.Name}]; ok {
		return definition.Get(f.Path).Line()
	}
	return x.definitions[[2]string{string(f.Kind), ""}].Line()
}

var sections = map[finding.Kind]string{
	finding.Instructions: "/instructions", finding.Tool: "/tools", finding.Prompt: "/prompts", finding.Template: "/resourceTemplates", finding.Resource: "/resources",
}

func (x *index) read() {
	x.definitions = map[[2]string]document.Doc{}
	docs, _ := document.Read(x.Name, x.Data) // it has been read before
	for _, surface := range docs {
		for _, wrapper := range []string{"/result", "/ssx/surface"} {
			if inner := surface.Get(wrapper); inner.Value != nil {
				surface = inner
			}
		}
		x.add(finding.Tool, append(surface.Items(), surface))
		for kind, at := range sections {
			x.add(kind, surface.Get(at).Items())
			x.definitions[[2]string{string(kind), ""}] = surface.Get(at)
		}
	}
}

func (x *index) add(kind finding.Kind, definitions []document.Doc) {
	for _, d := range definitions {
		for _, name := range []string{d.Text("/id"), d.Text("/namespace") + ":" + d.Text("/name"), d.Text("/name")} {
			x.definitions[[2]string{string(kind), name}] = d
		}
	}
}
