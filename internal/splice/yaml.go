package splice

import (
	"errors"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A yamlText turns the library's lines and columns into offsets.
type yamlText struct {
	text       string
	lineStarts []int
}

// The library counts each of these as a line break.
var yamlLineBreak = lazy.Regexp(`\r\n|[\n\r\x{85}\x{2028}\x{2029}]`)

// parseYAML reads the first document, as the clients do.
func parseYAML(text string) (*node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return nil, errors.New("the text is empty")
	}
	y := yamlText{text: text, lineStarts: []int{0}}
	for _, at := range yamlLineBreak().FindAllStringIndex(text, -1) {
		y.lineStarts = append(y.lineStarts, at[1])
	}
	return y.node(document.Content[0]), nil
}

func (y yamlText) offset(n *yaml.Node) int {
	if n.Line < 1 || n.Line > len(y.lineStarts) {
		return len(y.text)
	}
	at := y.lineStarts[n.Line-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(y.text[at:])
		at += size
	}
	return at
}

func (y yamlText) node(source *yaml.Node) *node {
	start := y.offset(source)
	n := &node{start: start, value: span{start, unknown}}
	n.isShared = source.Anchor != "" || source.Kind == yaml.AliasNode || source.Style&yaml.TaggedStyle != 0
	n.isBlock = source.Style&yaml.FlowStyle == 0
	switch {
	case n.isShared:
		return n
	case source.Kind == yaml.MappingNode:
		y.addMembers(n, source)
	case source.Kind == yaml.SequenceNode:
		y.addItems(n, source)
	default:
		n.value.end = y.scalarEnd(source, start)
		return n
	}
	if n.isBlock {
		n.value.end = n.children[len(n.children)-1].value.end
	} else {
		n.value.end = closingEnd(y.text, n)
	}
	return n
}

func (y yamlText) addMembers(n *node, source *yaml.Node) {
	n.kind = object
	for i := 0; i+1 < len(source.Content); i += 2 {
		key := y.node(source.Content[i])
		member := y.node(source.Content[i+1])
		member.name = source.Content[i].Value
		member.start = key.start
		member.keys = []span{key.value}
		// A key that is no plain text has no known end, so its member is left alone too.
		member.isShared = member.isShared || key.kind != scalar || key.value.end == unknown
		n.children = append(n.children, member)
	}
}

func (y yamlText) addItems(n *node, source *yaml.Node) {
	n.kind = list
	for _, content := range source.Content {
		item := y.node(content)
		if n.isBlock {
			before := strings.TrimRight(y.text[:item.start], " \t\r\n")
			item.start = max(len(before)-len("-"), 0)
		}
		n.addItem(item)
	}
}

var yamlQuoted = lazy.Regexp(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)

// scalarEnd knows the end of text in quotes, and of plain text on one line.
func (y yamlText) scalarEnd(source *yaml.Node, start int) int {
	rest := y.text[start:]
	if quoted := yamlQuoted().FindString(rest); quoted != "" && source.Style != 0 {
		return start + len(quoted)
	}
	if source.Style == 0 && strings.HasPrefix(rest, source.Value) {
		return start + len(source.Value)
	}
	return unknown
}
