// Package document reads the files that people write by hand, in JSON, YAML or
// Markdown, into the values of package canon, and knows each value's line.
package document

import (
	"fmt"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Doc is a value in a file.
type Doc struct {
	File  string
	Value any
	// Quoted is set for a block in Markdown, which may be a mere illustration.
	Quoted bool

	// index counts the documents of the file, from 0.
	index int
	// at is the JSON Pointer from the top of the document to the value.
	at string
	// One of these finds lines, unless the value comes from no text.
	json *jsonSource
	yaml *yamlSource
}

// InJSON wraps the value that a JSON file's content has been parsed into.
func InJSON(file string, data []byte, v any) Doc {
	return Doc{File: file, Value: v, json: &jsonSource{data: data}}
}

// Get returns the part at a pointer. Its value is nil if there is none.
func (d Doc) Get(at string) Doc {
	d.Value, _ = pointer.Get(d.Value, at)
	d.at += at
	return d
}

// IsRoot reports whether the value is a whole document, not a part of one.
func (d Doc) IsRoot() bool {
	return d.at == ""
}

// Items returns the items of an array.
func (d Doc) Items() []Doc {
	values, _ := d.Value.([]any)
	items := make([]Doc, len(values))
	for i := range values {
		items[i] = d.Get(pointer.Index("", i))
	}
	return items
}

// Members returns an object's members, or nil.
func (d Doc) Members() map[string]any {
	members, _ := d.Value.(map[string]any)
	return members
}

// Line returns the line of the value, or of the nearest one around it. It is 0
// where that is not known.
func (d Doc) Line() int {
	switch {
	case d.json != nil:
		return d.json.lineAt(d.at)
	case d.yaml != nil:
		return d.yaml.outline.lineAt(d.at)
	}
	return 0
}

// Place returns the file and the line, as far as they are known.
func (d Doc) Place() string {
	line := d.Line()
	if line == 0 {
		return d.File
	}
	if d.File == "" {
		return fmt.Sprint("line ", line)
	}
	return fmt.Sprint(d.File, ":", line)
}
