package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	// maxYAML is low because the parser takes some fifty times a text's size in memory.
	maxYAML = 16 << 20
	// maxExpansion bounds what aliases add, since a few lines of them can double without end.
	maxExpansion = 64 << 20
	// nodeCost is about what one value takes in memory, apart from its text.
	nodeCost = 64
)

// A yamlReader turns the YAML of one file into JSON values, within the limits.
type yamlReader struct {
	reader
	textLeft      int
	expansionLeft int
}

func (r reader) newYAMLReader() *yamlReader {
	return &yamlReader{reader: r, textLeft: maxYAML, expansionLeft: maxExpansion}
}

// read returns the documents of a text that are not empty.
func (r *yamlReader) read(text []byte, linesBefore int) ([]Doc, error) {
	r.textLeft -= len(text)
	if r.textLeft < 0 {
		return nil, fmt.Errorf("larger than the limit of %d MiB for YAML", maxYAML>>20)
	}
	var docs []Doc
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for position := 0; ; position++ {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return docs, nil
		}
		if err != nil {
			return nil, syntaxError(text, linesBefore, err)
		}
		root := document.Content[0]
		shiftLines(root, linesBefore)
		value, err := r.value(root, 0, false)
		if err != nil {
			return nil, err
		}
		if value == nil {
			continue
		}
		source := &yamlSource{
			outline:     outlineOf("", root.Line, root),
			text:        text,
			position:    position,
			linesBefore: linesBefore,
		}
		docs = append(docs, Doc{File: r.file, Value: value, index: len(docs), yaml: source})
	}
}

// value converts a node. Whatever is reached through an alias counts against the limit.
func (r *yamlReader) value(n *yaml.Node, depth int, inAlias bool) (any, error) {
	if inAlias {
		r.expansionLeft -= nodeCost + len(n.Value)
		if r.expansionLeft < 0 {
			return nil, fmt.Errorf("line %d: aliases expand past the limit of %d MiB", n.Line, maxExpansion>>20)
		}
	}
	if depth >= canon.MaxDepth && n.Kind != yaml.ScalarNode {
		return nil, fmt.Errorf("line %d: nested deeper than the limit of %d levels", n.Line, canon.MaxDepth)
	}
	switch n.Kind {
	case yaml.AliasNode:
		return r.value(n.Alias, depth, true)
	case yaml.MappingNode:
		return r.mapping(n, depth, inAlias)
	case yaml.SequenceNode:
		return r.sequence(n, depth, inAlias)
	}
	return r.scalar(n)
}

func (r *yamlReader) sequence(n *yaml.Node, depth int, inAlias bool) (any, error) {
	items := make([]any, len(n.Content))
	for i, child := range n.Content {
		item, err := r.value(child, depth+1, inAlias)
		if err != nil {
			return nil, err
		}
		items[i] = item
	}
	return items, nil
}

// mapping refuses a repeated key, since readers disagree on which one counts.
// It fills in what the merge key << brings, and its own members win.
func (r *yamlReader) mapping(n *yaml.Node, depth int, inAlias bool) (any, error) {
	members := make(map[string]any, len(n.Content)/2)
	var merged []any
	for key, child := range membersOf(n) {
		value, err := r.value(child, depth+1, inAlias)
		if err != nil {
			return nil, err
		}
		key = followAlias(key)
		_, repeated := members[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf("line %d: a key is not text; put a value that starts with { in quotes", key.Line)
		case key.ShortTag() == "!!merge":
			merged = append(merged, asList(value)...)
		case repeated:
			return nil, fmt.Errorf("line %d: repeated key %.80q", key.Line, key.Value)
		default:
			members[key.Value] = value
		}
	}
	for _, source := range merged {
		defaults, ok := source.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("line %d: << takes a mapping", n.Line)
		}
		addMissing(members, defaults)
	}
	return members, nil
}

// asList returns the items of an array, or else the value as the only item.
func asList(v any) []any {
	if items, ok := v.([]any); ok {
		return items
	}
	return []any{v}
}

func addMissing(members, defaults map[string]any) {
	for name, value := range defaults {
		if _, present := members[name]; !present {
			members[name] = value
		}
	}
}

// scalar keeps a date as text, since JSON has no dates.
func (r *yamlReader) scalar(n *yaml.Node) (any, error) {
	tag := n.ShortTag()
	switch tag {
	case "!!str", "!!timestamp", "!!merge":
		return n.Value, nil
	case "!!null":
		return nil, nil
	case "!!bool":
		if r.asTyped {
			return typedBool(n.Value), nil
		}
		return jsonScalar(n)
	case "!!int", "!!float":
		if r.asTyped {
			return n.Value, nil
		}
		return jsonScalar(n)
	}
	return nil, fmt.Errorf(
		"line %d: the tag %.40s is not supported; put a value that starts with ! in quotes", n.Line, tag)
}

// jsonScalar returns the JSON value of a number or a boolean.
func jsonScalar(n *yaml.Node) (any, error) {
	// What is JSON already keeps all its digits, which the YAML library would round.
	if value, err := canon.Parse([]byte(n.Value)); err == nil {
		return value, nil
	}
	noValue := fmt.Errorf("line %d: JSON has no value for %.40s", n.Line, n.Value)
	var decoded any
	if err := n.Decode(&decoded); err != nil {
		return nil, noValue
	}
	text, err := json.Marshal(decoded)
	if err != nil {
		return nil, noValue
	}
	return canon.Parse(text)
}
