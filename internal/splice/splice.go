// Package splice edits JSON with comments, TOML and YAML in place. A library parses
// the text and says where each key and value stands. Only those bytes are replaced,
// so comments, order, indentation, line ends and the encoding stay as they were.
//
// Each edit also yields the [Step] that takes it back, byte for byte. An edit does not
// know what a text means to its reader, so the caller reads the result before it writes it.
package splice

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// An Editor holds a text while it is edited. After an edit that fails, the others do nothing.
// Places are JSON Pointers, whatever the syntax.
type Editor struct {
	syntax   syntax
	encoding textEncoding
	newline  string

	text string
	root *node
	// kept are the drafts whose texts replace parts of this one.
	kept []*Draft
	// base is where the places start.
	base string

	undo []Step
	err  error
}

// Open picks the syntax by the file's extension. It does not read the file.
func Open(path string, data []byte) (*Editor, error) {
	text, encoding, err := decode(data)
	if err != nil {
		return nil, err
	}
	e := &Editor{syntax: jsonSyntax, encoding: encoding, newline: "\n"}
	switch filepath.Ext(path) {
	case ".yaml", ".yml":
		e.syntax = yamlSyntax
	case ".toml":
		e.syntax = tomlSyntax
	}
	if strings.Contains(text, "\r\n") {
		e.newline = "\r\n"
	}
	e.setText(text)
	return e, e.err
}

// Bytes returns the whole file, or the error of the first edit that failed.
func (e *Editor) Bytes() ([]byte, error) {
	if e.err != nil {
		return nil, e.err
	}
	return e.encoding.encode(e.withDrafts())
}

// Undo returns the steps that take all edits back, for [Editor.Replay].
func (e *Editor) Undo() []Step {
	steps := slices.Clone(e.undo)
	slices.Reverse(steps)
	return steps
}

// Raw returns a value as it is written, with its quotes.
func (e *Editor) Raw(at string) string {
	n := e.findPlain(at)
	if n == nil {
		return ""
	}
	return e.text[n.value.start:n.value.end]
}

// Keys returns those of an object, in the order in which they are written.
func (e *Editor) Keys(at string) []string {
	var keys []string
	if n := e.lookUp(at); n != nil && n.kind == object {
		for _, child := range n.children {
			keys = append(keys, child.name)
		}
	}
	return keys
}

// lookUp returns nil if there is no such place.
func (e *Editor) lookUp(at string) *node {
	n := e.root
	for _, key := range pointer.Keys(e.base + at) {
		if n == nil || n.isShared {
			return nil
		}
		n = n.child(key)
	}
	return n
}

var errShared = errors.New("a YAML anchor or tag stands in the way")

// find is lookUp for a place that must exist.
func (e *Editor) find(at string) *node {
	if e.err != nil {
		return nil
	}
	n := e.lookUp(at)
	switch {
	case n == nil:
		e.err = fmt.Errorf("%q is not written where it is expected", e.base+at)
	case n.isShared:
		e.err = errShared
	default:
		return n
	}
	return nil
}

// findPlain is find for a value that is to be replaced or moved as one piece of text.
func (e *Editor) findPlain(at string) *node {
	n := e.find(at)
	if n != nil && !n.isOnePiece() {
		e.err = fmt.Errorf("%q is spread over several lines or keys, in a form that ssx does not edit", e.base+at)
		return nil
	}
	return n
}

func (e *Editor) replace(old span, text string) {
	e.setText(e.text[:old.start] + text + e.text[old.end:])
}

// setText does not pass on the parser's message, which may quote a secret.
func (e *Editor) setText(text string) {
	root, err := e.syntax.parse(text)
	if err != nil {
		e.err = errors.New("its text is in a form that ssx does not edit")
		return
	}
	e.text = text
	e.root = root
}
