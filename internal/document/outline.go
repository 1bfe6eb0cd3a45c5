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
	outline    outline
	text       []byte
	ordinal    int // among the text's documents
	lineOffset int
}

// root parses the document again.
func (s *yamlSource) root() *yaml.Node {
	var node yaml.Node
	for dec, i := yaml.NewDecoder(bytes.NewReader(s.text)), 0; i <= s.ordinal; i++ {
		_ = dec.Decode(&node) // it has been read before
	}
	shift(&node, s.lineOffset)
	return node.Content[0]
}

// An outline has the line of a key or an item, and of all within it.
type outline struct {
	step  string
	line  int
	parts []outline // by step
}

// outlineOf follows aliases, so their expansion must have been bounded.
func outlineOf(step string, key, value *yaml.Node) outline {
	o := outline{step: step, line: key.Line}
	switch value = resolved(value); value.Kind {
	case yaml.SequenceNode:
		o.parts = make([]outline, len(value.Content))
		for i, item := range value.Content {
			o.parts[i] = outlineOf(strconv.Itoa(i), item, item)
		}
	case yaml.MappingNode:
		o.parts = make([]outline, len(value.Content)/2)
		for i := range o.parts {
			o.parts[i] = outlineOf(value.Content[2*i].Value, value.Content[2*i], value.Content[2*i+1])
		}
	}
	slices.SortFunc(o.parts, func(a, b outline) int { return strings.Compare(a.step, b.step) })
	return o
}

// lineAt returns the line at a pointer, or of the nearest value around it.
func (o outline) lineAt(at string) int {
	for _, step := range pointer.Keys(at) {
		i, found := slices.BinarySearchFunc(o.parts, step, func(part outline, step string) int { return strings.Compare(part.step, step) })
		if !found {
			break
		}
		o = o.parts[i]
	}
	return o.line
}
