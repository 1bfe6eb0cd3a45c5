package document

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A yamlSource is where a YAML document came from. It keeps none of the parser's
// nodes, which take many times the memory of the values.
type yamlSource struct {
	outline outline
	text    []byte
	// position counts the documents of the text from 0, empty ones included.
	position int
	// linesBefore is how many lines of the file come before the text.
	linesBefore int
}

// root parses the document again.
func (s *yamlSource) root() *yaml.Node {
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(s.text))
	for range s.position + 1 {
		_ = decoder.Decode(&document) // It has been read before.
	}
	shiftLines(&document, s.linesBefore)
	return document.Content[0]
}

// An outline has the line of a key or an item, and of all within it.
type outline struct {
	// step is the key, or the index of the item.
	step string
	line int
	// parts are sorted by step.
	parts []outline
}

// outlineOf follows aliases, so their expansion must have been bounded.
func outlineOf(step string, line int, value *yaml.Node) outline {
	o := outline{step: step, line: line}
	value = followAlias(value)
	switch value.Kind {
	case yaml.SequenceNode:
		o.parts = make([]outline, len(value.Content))
		for i, item := range value.Content {
			o.parts[i] = outlineOf(strconv.Itoa(i), item.Line, item)
		}
	case yaml.MappingNode:
		o.parts = make([]outline, 0, len(value.Content)/2)
		for key, member := range membersOf(value) {
			o.parts = append(o.parts, outlineOf(key.Value, key.Line, member))
		}
	}
	slices.SortFunc(o.parts, func(a, b outline) int { return a.compareStep(b.step) })
	return o
}

// lineAt returns the line at a pointer, or of the nearest value around it.
func (o outline) lineAt(at string) int {
	for _, step := range pointer.Keys(at) {
		i, found := slices.BinarySearchFunc(o.parts, step, outline.compareStep)
		if !found {
			break
		}
		o = o.parts[i]
	}
	return o.line
}

func (o outline) compareStep(step string) int {
	return strings.Compare(o.step, step)
}
