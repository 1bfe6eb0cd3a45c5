// Package document reads the files that people write by hand, in JSON, YAML or
// Markdown, into the values of package canon, and knows each value's line.
package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Doc is a value in a file.
type Doc struct {
	File  string
	Value any
	// Quoted is set for a block in Markdown, which may be a mere illustration.
	Quoted bool

	index int        // among the file's documents
	at    string     // from the top of its JSON text or YAML document
	json  *JSONIndex // or else
	yaml  *yamlSource
}

// ReadFile is [Read] for a file on disk. An error names the file.
func ReadFile(path string) ([]Doc, error) {
	data, err := Content(path)
	if err != nil {
		return nil, err
	}
	docs, err := Read(path, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return docs, nil
}

// Content returns what a file holds, within the limit on size. An error names the file.
func Content(path string) (data []byte, err error) {
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		data, err = canon.Read(f)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Cause(err))
	}
	return data, nil
}

// Cause drops the operation and the path from an error of package os.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Read returns the documents in a file's content: one for JSON, one or more for
// YAML, and those of the yaml blocks for Markdown. An error names the line.
func Read(file string, data []byte) ([]Doc, error) {
	return read(file, data, false)
}

// ReadAsTyped is [Read] for a config whose values reach a command. A YAML number
// is the text that was typed, so 007 stays 007. A YAML boolean is both.
func ReadAsTyped(file string, data []byte) ([]Doc, error) {
	return read(file, data, true)
}

func read(file string, data []byte, asTyped bool) ([]Doc, error) {
	text, err := canon.Text(data)
	if err != nil {
		return nil, err
	}
	var jsonErr error
	if start := bytes.TrimSpace(text); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		var v any
		if v, jsonErr = canon.Parse(text); jsonErr == nil {
			return []Doc{InJSON(file, text, v)}, nil
		}
	}
	blocks, err := yamlBlocks(text)
	var docs []Doc
	var yamlErr error
	if jsonErr == nil || strings.HasSuffix(file, ".yaml") || strings.HasSuffix(file, ".yml") {
		docs, yamlErr = newAllowance(asTyped).read(file, text, 0)
		// A fence may also stand in one of a YAML file's strings.
		if yamlErr == nil && len(docs) > 0 && !slices.ContainsFunc(docs, isProse) {
			return docs, nil
		}
	}
	switch {
	case err != nil:
		return nil, err
	case blocks != nil || strings.HasSuffix(file, ".md"):
		return readBlocks(file, blocks, asTyped)
	case yamlErr != nil && strings.HasSuffix(file, ".json"):
		_, err := canon.Parse(text)
		return nil, cmp.Or(err, yamlErr)
	case yamlErr != nil:
		return nil, yamlErr
	}
	return docs, jsonErr
}

func isProse(d Doc) bool {
	_, text := d.Value.(string)
	return text
}

// InJSON wraps the value that a JSON file's content has been parsed into.
func InJSON(file string, data []byte, v any) Doc {
	return Doc{File: file, Value: v, json: &JSONIndex{Data: data}}
}

type block struct {
	line int
	text []byte
}

var fenceOpening = lazy.Regexp("^([ \t]*)(`{3,}|~{3,})[ \t]*([^ \t\r\n`{]*)[^`]*$")

func yamlBlocks(markdown []byte) (blocks []block, _ error) {
	if !bytes.Contains(markdown, []byte("```")) && !bytes.Contains(markdown, []byte("~~~")) {
		return nil, nil
	}
	if !bytes.Contains(markdown, []byte("\n")) {
		markdown = bytes.ReplaceAll(markdown, []byte("\r"), []byte("\n"))
	}
	var indent, fence []byte
	inYAML, number := false, 0
	for line := range bytes.Lines(markdown) {
		number++
		switch bare := bytes.TrimSpace(line); {
		case fence == nil:
			if m := fenceOpening().FindSubmatch(line); m != nil {
				indent, fence = m[1], m[2]
				if inYAML = slices.Contains([]string{"yaml", "yml"}, strings.ToLower(string(m[3]))); inYAML {
					blocks = append(blocks, block{line: number})
				}
			}
		case bytes.HasPrefix(bare, fence) && len(bytes.Trim(bare, string(fence[:1]))) == 0 && bytes.Index(line, fence) < len(indent)+4:
			fence = nil
		case inYAML:
			last := &blocks[len(blocks)-1]
			last.text = append(last.text, bytes.TrimPrefix(line, indent)...)
		}
	}
	if fence != nil && inYAML {
		return nil, fmt.Errorf("line %d: the yaml block is never closed, so the file may be cut short", blocks[len(blocks)-1].line)
	}
	return blocks, nil
}

func readBlocks(file string, blocks []block, asTyped bool) (all []Doc, _ error) {
	room := newAllowance(asTyped)
	for _, b := range blocks {
		docs, err := room.read(file, b.text, b.line)
		if err != nil {
			return nil, err
		}
		for _, d := range docs {
			d.Quoted, d.index = true, len(all)
			all = append(all, d)
		}
	}
	return all, nil
}

// Get returns the part at a pointer. Its value is nil if there is none.
func (d Doc) Get(at string) Doc {
	d.Value, _ = pointer.Get(d.Value, at)
	d.at += at
	return d
}

// IsRoot reports whether the value is a whole document, not a part of one.
func (d Doc) IsRoot() bool { return d.at == "" }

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
		return d.json.Line(d.at)
	case d.yaml != nil:
		return d.yaml.outline.lineAt(d.at)
	}
	return 0
}

// Place returns the file and the line, as far as they are known.
func (d Doc) Place() string {
	switch line := d.Line(); {
	case line == 0:
		return d.File
	case d.File == "":
		return fmt.Sprint("line ", line)
	default:
		return fmt.Sprint(d.File, ":", line)
	}
}
