package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/syntaxhint"
)

const (
	maxYAML      = 16 << 20 // its parser takes some fifty times that in memory
	maxExpansion = 64 << 20 // what aliases add, at about the bytes that it takes
)

// An allowance is what is left of the limits for one file.
type allowance struct {
	source, expansion int
	asTyped           bool
}

func newAllowance(asTyped bool) *allowance { return &allowance{maxYAML, maxExpansion, asTyped} }

var yamlLine = lazy.Regexp(`^yaml: (?:line (\d+): )?`)

func (a *allowance) read(file string, text []byte, lineOffset int) (docs []Doc, _ error) {
	if a.source -= len(text); a.source < 0 {
		return nil, fmt.Errorf("larger than the limit of %d MiB for YAML", maxYAML>>20)
	}
	for dec, ordinal := yaml.NewDecoder(bytes.NewReader(text)), 0; ; ordinal++ {
		var node yaml.Node
		if err := dec.Decode(&node); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, syntaxError(text, lineOffset, err)
		}
		shift(&node, lineOffset)
		v, err := a.value(node.Content[0], 0, false)
		if err != nil {
			return nil, err
		}
		if v != nil {
			source := &yamlSource{outlineOf("", node.Content[0], node.Content[0]), text, ordinal, lineOffset}
			docs = append(docs, Doc{File: file, Value: v, index: len(docs), yaml: source})
		}
	}
}

func syntaxError(text []byte, lineOffset int, err error) error {
	line, cause := 1, ""
	if m := yamlLine().FindStringSubmatch(err.Error()); m != nil && m[1] != "" {
		line, _ = strconv.Atoi(m[1])
	} else if at := bytes.IndexFunc(text, unreadable); at >= 0 { // the parser gives no line for these
		line, cause = 1+bytes.Count(text[:at], []byte("\n")), syntaxhint.At(text[at:])
	}
	problem := strings.Replace(yamlLine().ReplaceAllString(err.Error(), ""), "exceeded max depth of 10000", "nested past the limit", 1)
	return fmt.Errorf("line %d: not valid YAML: %s%s", line+lineOffset, problem, cmp.Or(cause, syntaxhint.Near(text, line)))
}

func unreadable(r rune) bool {
	return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r)
}

func shift(n *yaml.Node, lines int) {
	n.Line += lines
	for _, child := range n.Content {
		shift(child, lines)
	}
}

func (a *allowance) value(n *yaml.Node, depth int, aliased bool) (any, error) {
	if aliased {
		if a.expansion -= 64 + len(n.Value); a.expansion < 0 {
			return nil, fmt.Errorf("line %d: aliases expand past the limit of %d MiB", n.Line, maxExpansion>>20)
		}
	}
	if depth >= canon.MaxDepth && n.Kind != yaml.ScalarNode {
		return nil, fmt.Errorf("line %d: nested deeper than the limit of %d levels", n.Line, canon.MaxDepth)
	}
	switch n.Kind {
	case yaml.AliasNode:
		return a.value(n.Alias, depth, true)
	case yaml.MappingNode:
		return a.mapping(n, depth, aliased)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, child := range n.Content {
			var err error
			if items[i], err = a.value(child, depth+1, aliased); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	switch tag := n.ShortTag(); {
	case a.asTyped && tag == "!!bool":
		return typedBool(n.Value), nil
	case a.asTyped && (tag == "!!int" || tag == "!!float"):
		return n.Value, nil
	}
	return scalar(n)
}

func (a *allowance) mapping(n *yaml.Node, depth int, aliased bool) (any, error) {
	members := make(map[string]any, len(n.Content)/2)
	var merged []any
	for i := 0; i < len(n.Content); i += 2 {
		key := resolved(n.Content[i])
		v, err := a.value(n.Content[i+1], depth+1, aliased)
		_, repeated := members[key.Value]
		switch list, several := v.([]any); {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf("line %d: a key is not text; put a value that starts with { in quotes", key.Line)
		case key.ShortTag() == "!!merge" && several:
			merged = append(merged, list...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, v)
		case repeated:
			return nil, fmt.Errorf("line %d: repeated key %.80q", key.Line, key.Value)
		default:
			members[key.Value] = v
		}
	}
	for _, source := range merged {
		defaults, ok := source.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("line %d: << takes a mapping", n.Line)
		}
		for key, v := range defaults {
			if _, own := members[key]; !own {
				members[key] = v
			}
		}
	}
	return members, nil
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func scalar(n *yaml.Node) (any, error) {
	switch tag := n.ShortTag(); tag {
	case "!!str", "!!timestamp", "!!merge":
		return n.Value, nil
	case "!!null":
		return nil, nil
	case "!!bool", "!!int", "!!float":
		if v, err := canon.Parse([]byte(n.Value)); err == nil {
			return v, nil
		}
		var v any
		if n.Decode(&v) == nil {
			if text, err := json.Marshal(v); err == nil {
				return canon.Parse(text)
			}
		}
		return nil, fmt.Errorf("line %d: JSON has no value for %.40s", n.Line, n.Value)
	default:
		return nil, fmt.Errorf("line %d: the tag %.40s is not supported; put a value that starts with ! in quotes", n.Line, tag)
	}
}
