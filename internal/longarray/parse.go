package longarray

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/canon"
)

// Parse accepts and refuses what [canon.Parse] does. At or below one member of
// the outermost object, an array of more than one slice becomes an [Array].
// A slice ends with the item that brings it to sliceSize bytes.
func Parse(text []byte, member string, sliceSize int) (any, error) {
	if len(text) <= sliceSize || len(text) > canon.MaxSize {
		return canon.Parse(text)
	}
	f := finder{decoder: jsontext.NewDecoder(bytes.NewBuffer(text)), text: text, member: member, sliceSize: sliceSize}
	err := f.searchValue()
	if err != nil || len(f.found) == 0 {
		return canon.Parse(text) // It words the error.
	}
	root, err := canon.Parse(append(f.outline, text[f.copied:]...))
	if err != nil {
		return nil, fmt.Errorf("with its long arrays cut short, %w", err)
	}
	for _, found := range f.found {
		if err := found.array.checkTail(); err != nil {
			return nil, err
		}
		found.putIn(root)
	}
	return root, nil
}

func (a *Array) checkTail() error {
	for _, text := range a.tail {
		if _, err := a.parseSlice(text); err != nil {
			return fmt.Errorf("in a slice of a long array, %w", err)
		}
	}
	return nil
}

// A foundArray is an array, with the keys that lead to it.
type foundArray struct {
	path  []string
	array *Array
}

// putIn puts the array in place of its head.
func (f foundArray) putIn(root any) {
	last := len(f.path) - 1
	parent := root.(map[string]any)
	for _, key := range f.path[:last] {
		parent = parent[key].(map[string]any)
	}
	f.array.Head = parent[f.path[last]].([]any)
	parent[f.path[last]] = f.array
}

// A finder goes through a text once, and cuts out the tail of each long array.
type finder struct {
	decoder   *jsontext.Decoder
	text      []byte
	member    string
	sliceSize int

	path  []string // the keys that lead to the value that is being read
	found []foundArray
	// outline is the first copied bytes of the text, less the tails.
	outline []byte
	copied  int
}

func (f *finder) searchValue() error {
	isRoot := len(f.path) == 0
	inMember := !isRoot && f.path[0] == f.member
	kind := f.decoder.PeekKind()
	switch {
	case kind == '{' && (isRoot || inMember):
		return f.searchObject()
	case kind == '[' && inMember:
		return f.searchArray()
	}
	return f.decoder.SkipValue()
}

func (f *finder) searchObject() error {
	_, _ = f.decoder.ReadToken() // This is the opening brace. A fault shows at the next read.
	for f.decoder.PeekKind() == '"' {
		key, err := f.decoder.ReadToken()
		if err != nil {
			return err
		}
		f.path = append(f.path, key.String())
		if err := f.searchValue(); err != nil {
			return err
		}
		f.path = f.path[:len(f.path)-1]
	}
	_, err := f.decoder.ReadToken()
	return err
}

func (f *finder) searchArray() error {
	if _, err := f.decoder.ReadToken(); err != nil {
		return err
	}
	start := f.offset() - len("[")
	array := &Array{depth: f.decoder.StackDepth()}
	if _, err := f.readSlice(array); err != nil {
		return err
	}
	headEnd := f.offset()
	for f.decoder.PeekKind() != ']' {
		slice, err := f.readSlice(array)
		if err != nil {
			return err
		}
		array.tail = append(array.tail, slice)
	}
	tailEnd := f.offset()
	if _, err := f.decoder.ReadToken(); err != nil {
		return err
	}
	if len(array.tail) > 0 {
		array.text = f.text[start:f.offset()]
		f.found = append(f.found, foundArray{path: slices.Clone(f.path), array: array})
		f.outline = append(f.outline, f.text[f.copied:headEnd]...)
		f.copied = tailEnd
	}
	return nil
}

// readSlice returns the text of the array's next items, and counts them.
func (f *finder) readSlice(array *Array) ([]byte, error) {
	start := f.offset()
	for f.offset()-start < f.sliceSize && f.decoder.PeekKind() != ']' {
		if _, err := f.decoder.ReadValue(); err != nil {
			return nil, err
		}
		array.Len++
	}
	return bytes.TrimLeft(f.text[start:f.offset()], ", \t\r\n"), nil
}

func (f *finder) offset() int {
	return int(f.decoder.InputOffset())
}
