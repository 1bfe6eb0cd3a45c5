package document

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// YAML writes one member of a mapping, so that YAML 1.1 and 1.2 read it alike.
func YAML(key string, v any) string {
	return encodeMember(nodeOf(key, nil), nodeOf(v, nil))
}

// encodeMember writes a mapping that has one member.
func encodeMember(key, value *yaml.Node) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	// These cannot fail: the nodes are our own, and they are written to memory.
	_ = encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
	_ = encoder.Close()

	// Invisible characters stand only in double quotes, where YAML reads these escapes.
	lines := strings.Split(out.String(), "\n")
	for i, line := range lines {
		lines[i] = safetext.Line(line)
	}
	return strings.Join(lines, "\n")
}

// nodeOf builds a value's node. It keeps the comments and the order of the node
// that it replaces, which may be nil.
func nodeOf(v any, earlier *yaml.Node) *yaml.Node {
	if earlier == nil {
		earlier = &yaml.Node{}
	}
	var n *yaml.Node
	switch v := v.(type) {
	case map[string]any:
		n = mappingNode(v, earlier)
	case []any:
		n = sequenceNode(v, earlier)
	case string:
		n = textNode(v)
	default:
		n = literalNode(v)
	}
	n.HeadComment = earlier.HeadComment
	n.LineComment = earlier.LineComment
	n.FootComment = earlier.FootComment
	return n
}

// mappingNode writes the members in their earlier order, and new ones after them.
func mappingNode(members map[string]any, earlier *yaml.Node) *yaml.Node {
	var order []string
	if earlier.Kind == yaml.MappingNode {
		for key := range membersOf(earlier) {
			order = append(order, key.Value)
		}
	}
	// A schema reads best with these two first.
	order = append(order, "type", "description")
	order = append(order, slices.Sorted(maps.Keys(members))...)

	n := &yaml.Node{Kind: yaml.MappingNode}
	written := map[string]bool{}
	for _, name := range order {
		member, present := members[name]
		if !present || written[name] {
			continue
		}
		written[name] = true
		earlierKey, earlierValue := childOf(earlier, name)
		n.Content = append(n.Content, nodeOf(name, earlierKey), nodeOf(member, earlierValue))
	}
	return n
}

// sequenceNode keeps a list on one line if the earlier one was.
func sequenceNode(items []any, earlier *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: earlier.Style & yaml.FlowStyle}
	for i, item := range items {
		_, earlierItem := childOf(earlier, strconv.Itoa(i))
		n.Content = append(n.Content, nodeOf(item, earlierItem))
	}
	return n
}

var (
	needsNoQuotes = lazy.Regexp(`^[A-Za-z$]([\w ,.;/()$'-]*[\w.)])?$`)
	yamlKeyword   = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	bareExponent  = lazy.Regexp(`^(-?\d+)e`)
)

// textNode quotes all text that some version of YAML could read as anything else.
func textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if !needsNoQuotes().MatchString(text) || yamlKeyword().MatchString(text) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// literalNode writes null, a boolean or a number.
func literalNode(v any) *yaml.Node {
	text, _ := json.Marshal(canon.Normalize(v)) // These always have a JSON form.
	// YAML 1.1 reads 1e21 as text, and 1.0e21 as a number.
	value := bareExponent().ReplaceAllString(string(text), "$1.0e")
	return &yaml.Node{Kind: yaml.ScalarNode, Value: value}
}
