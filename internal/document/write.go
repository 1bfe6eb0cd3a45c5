package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// YAML writes one member of a mapping, so that YAML 1.1 and 1.2 read it alike.
func YAML(key string, v any) string {
	return encodeYAML(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{nodeOf(key, nil), nodeOf(v, nil)}})
}

func encodeYAML(n *yaml.Node) string {
	var out strings.Builder
	enc := yaml.NewEncoder(&out)
	enc.SetIndent(2)
	_, _ = enc.Encode(n), enc.Close() // the nodes are ours, and the writer cannot fail
	lines := strings.Split(out.String(), "\n")
	for i, line := range lines { // invisible characters stand only in quotes, where these escapes hold
		lines[i] = safetext.Line(line)
	}
	return strings.Join(lines, "\n")
}

var (
	needsNoQuotes = lazy.Regexp(`^[A-Za-z$]([\w ,.;/()$'-]*[\w.)])?$`)
	yamlKeyword   = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	bareExponent  = lazy.Regexp(`^(-?\d+)e`)
)

// nodeOf builds a value's node, with the comments and the order of an earlier one.
func nodeOf(v any, earlier *yaml.Node) *yaml.Node {
	if earlier == nil {
		earlier = &yaml.Node{}
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, HeadComment: earlier.HeadComment, LineComment: earlier.LineComment, FootComment: earlier.FootComment}
	switch v := v.(type) {
	case map[string]any:
		n.Kind = yaml.MappingNode
		var order []string
		for i := 0; i < len(earlier.Content) && earlier.Kind == yaml.MappingNode; i += 2 {
			order = append(order, earlier.Content[i].Value)
		}
		done := map[string]bool{}
		for _, name := range slices.Concat(order, []string{"type", "description"}, slices.Sorted(maps.Keys(v))) {
			if member, ok := v[name]; ok && !done[name] {
				key, value := child(earlier, name)
				done[name], n.Content = true, append(n.Content, nodeOf(name, key), nodeOf(member, value))
			}
		}
	case []any:
		n.Kind, n.Style = yaml.SequenceNode, earlier.Style&yaml.FlowStyle
		for i, item := range v {
			_, value := child(earlier, fmt.Sprint(i))
			n.Content = append(n.Content, nodeOf(item, value))
		}
	case string:
		if n.Tag, n.Value = "!!str", v; !needsNoQuotes().MatchString(v) || yamlKeyword().MatchString(v) {
			n.Style = yaml.DoubleQuotedStyle
		}
	default:
		text, _ := json.Marshal(canon.Normalize(v)) // null, a boolean or a number
		n.Value = bareExponent().ReplaceAllString(string(text), "$1.0e")
	}
	return n
}

// Replace returns the present content of the document's file, with this member's
// value replaced and all else as it was.
func (d Doc) Replace(v any) ([]byte, error) {
	file, index, at := d.File, d.index, d.at
	data, err := Content(file)
	if err != nil {
		return nil, err
	}
	docs, err := Read(file, data)
	if err != nil || index >= len(docs) {
		return nil, errors.New("the file has changed since it was read")
	}
	text, _ := canon.Text(data)
	var edited []byte
	if d := docs[index]; d.json != nil {
		edited = replaceJSON(text, d.json, at, v)
	} else {
		edited = replaceYAML(text, d.yaml.root(), at, v)
	}
	if bytes.Contains(text, []byte("\r\n")) {
		edited = bytes.ReplaceAll(bytes.ReplaceAll(edited, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
	}
	// Anchors and flow style can defeat an edit by lines, so the result is checked.
	keys := pointer.Keys(at)
	if parent := docs[index].Get(at[:strings.LastIndexByte(at, '/')]).Members(); parent != nil {
		parent[keys[len(keys)-1]] = v
	}
	again, err := Read(file, edited)
	if err != nil || !slices.EqualFunc(docs, again, func(a, b Doc) bool { return canon.Equal(a.Value, b.Value) }) {
		return nil, errors.New("it cannot be edited without changing something else, perhaps because of an anchor")
	}
	return edited, nil
}

func replaceJSON(text []byte, index *JSONIndex, at string, v any) []byte {
	s := index.find(at)
	line := text[bytes.LastIndexByte(text[:s.start], '\n')+1:]
	indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	value, _ := canon.Indent(canon.Normalize(v)) // the caller checks the result
	value = bytes.ReplaceAll(bytes.TrimSpace(value), []byte("\n"), append([]byte("\n"), indent...))
	return slices.Concat(text[:s.start], value, text[s.end:])
}

func replaceYAML(text []byte, root *yaml.Node, at string, v any) []byte {
	key, value := findYAML(root, at)
	lines := slices.Collect(strings.Lines(string(text)))
	first := key.Line - 1
	if first >= len(lines) {
		return nil
	}
	column := max(strings.Index(lines[first], key.Value), 0)
	lead := strings.TrimRight(lines[first][:column], `"'`)
	last := first
	for i := first + 1; i < len(lines); i++ {
		bare := strings.TrimLeft(lines[i], " ")
		if len(lines[i])-len(bare) > len(lead) && strings.TrimSpace(bare) != "" {
			last = i
		} else if strings.TrimSpace(bare) != "" && bare[0] != '#' {
			break
		}
	}
	bareKey := *key
	bareKey.HeadComment, bareKey.FootComment = "", "" // these stand outside the lines that go
	member := encodeYAML(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{&bareKey, nodeOf(v, value)}})
	member = lead + strings.ReplaceAll(strings.TrimRight(member, "\n"), "\n", "\n"+strings.Repeat(" ", len(lead))) + "\n"
	return []byte(strings.Join(lines[:first], "") + member + strings.Join(lines[last+1:], ""))
}

// findYAML returns the key, or item, and the value at a pointer, or the nearest
// ones around it.
func findYAML(root *yaml.Node, at string) (key, value *yaml.Node) {
	key, value = root, root
	for _, step := range pointer.Keys(at) {
		k, v := child(resolved(value), step)
		if k == nil {
			break
		}
		key, value = k, v
	}
	return key, value
}

func child(n *yaml.Node, step string) (key, value *yaml.Node) {
	if n.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(n.Content) {
			return n.Content[i], n.Content[i]
		}
		return nil, nil
	}
	for i := 0; i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == step {
			return n.Content[i], n.Content[i+1]
		}
	}
	return nil, nil
}
