package report

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A finder gives findings their lines.
type finder struct {
	source   *index // nil for a live server
	subjects map[string]*index
}

func newFinder(r *Report) finder {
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
	if in == nil || f.Kind == "" {
		return f.File, 1
	}
	return in.Name, in.line(f)
}

// An index knows where a file's definitions are. It reads the file on first use.
type index struct {
	File
	newlines    []int
	definitions map[[2]string]value // by kind and name; the nameless one is the list
	members     map[int]map[string]value
}

type value struct {
	offset int
	text   jsontext.Value
}

func (x *index) line(f finding.Finding) int {
	if x.definitions == nil {
		x.read()
	}
	at, ok := x.definitions[[2]string{string(f.Kind), f.Name}]
	if !ok {
		at = x.definitions[[2]string{string(f.Kind), ""}]
	}
	for _, key := range pointer.Keys(f.Path) {
		next, found := x.inside(at)[key]
		if !found && key == "inputSchema" {
			next, found = x.inside(at)["input_schema"]
		}
		if !ok || !found {
			break
		}
		at = next
	}
	before, _ := slices.BinarySearch(x.newlines, at.offset)
	return before + 1
}

func (x *index) read() {
	text, _ := canon.Text(x.Data) // it has been parsed before
	x.definitions, x.members = map[[2]string]value{}, map[int]map[string]value{}
	for i, c := range text {
		if c == '\n' {
			x.newlines = append(x.newlines, i)
		}
	}
	surface := value{0, text}
	for _, wrapper := range []string{"result", "ssx", "surface"} {
		if inner, ok := x.inside(surface)[wrapper]; ok {
			surface = inner
		}
	}
	sections := x.inside(surface)
	if _, bare := sections["0"]; bare {
		sections = map[string]value{"tools": surface}
	}
	x.definitions[[2]string{string(finding.Instructions), ""}] = sections["instructions"]
	for kind, section := range map[finding.Kind]string{finding.Tool: "tools", finding.Prompt: "prompts", finding.Template: "resourceTemplates", finding.Resource: "resources"} {
		items := x.inside(sections[section])
		for i := len(items) - 1; i >= 0; i-- {
			item := items[strconv.Itoa(i)]
			name, _ := decode([]byte(x.inside(item)["name"].text)).(string)
			x.definitions[[2]string{string(kind), name}] = item
		}
		x.definitions[[2]string{string(kind), ""}] = sections[section]
	}
}

// inside returns the members of an object, or the items of an array by index.
func (x *index) inside(v value) map[string]value {
	if v.text == nil {
		return nil
	}
	if parts, known := x.members[v.offset]; known {
		return parts
	}
	parts := map[string]value{}
	dec := jsontext.NewDecoder(bytes.NewBuffer(v.text), jsontext.AllowDuplicateNames(true))
	open, err := dec.ReadToken()
	for kind := open.Kind(); err == nil && (kind == '{' && dec.PeekKind() != '}' || kind == '[' && dec.PeekKind() != ']'); {
		key := strconv.Itoa(len(parts))
		if kind == '{' {
			token, _ := dec.ReadToken()
			key = token.String()
		}
		var text jsontext.Value
		text, err = dec.ReadValue()
		end := int(dec.InputOffset())
		parts[key] = value{v.offset + end - len(text), v.text[end-len(text) : end]}
	}
	x.members[v.offset] = parts
	return parts
}
