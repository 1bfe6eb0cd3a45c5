package splice

import (
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// parseTOML has the library's parser give the places of keys and scalars.
func parseTOML(text string) (*node, error) {
	// Only the decoder notices a key that is defined twice.
	if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil {
		return nil, err
	}
	root := &node{kind: object, isBlock: true}
	table := root
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			table.value.end = addTOMLMember(text, table, expression).value.end
		} else {
			table = addTOMLTable(text, root, expression)
		}
	}
	return root, parser.Error()
}

// addTOMLTable reads a heading. The table's value starts behind it.
func addTOMLTable(text string, root *node, heading *unstable.Node) *node {
	table, keys := followTOMLKeys(root, heading)
	if heading.Kind == unstable.ArrayTable {
		// No client keeps its servers so. The members go to a table that no place leads to.
		return &node{kind: object, isBlock: true}
	}
	table.isScattered = false
	for table.start = keys.start; text[table.start] != '['; {
		table.start--
	}
	end := skipSpace(text, keys.end) + len("]")
	table.value = span{end, end}
	return table
}

func addTOMLMember(text string, table *node, keyValue *unstable.Node) *node {
	member, keys := followTOMLKeys(table, keyValue)
	member.isScattered = false
	readTOMLValue(text, member, keyValue.Value(), skipPast(text, keys.end, "="))
	return member
}

// followTOMLKeys goes down a key with dots, and adds the tables that are missing.
// It returns the last of them, and the span of the whole key.
func followTOMLKeys(n *node, expression *unstable.Node) (*node, span) {
	whole := span{start: unknown}
	for keys := expression.Key(); keys.Next(); {
		key := keys.Node()
		at := span{int(key.Raw.Offset), int(key.Raw.Offset + key.Raw.Length)}
		if whole.start == unknown {
			whole.start = at.start
		}
		whole.end = at.end
		child := n.child(string(key.Data))
		if child == nil {
			child = &node{name: string(key.Data), start: whole.start, kind: object, isBlock: n.isBlock, isScattered: true}
			child.value = span{at.end, unknown}
			n.children = append(n.children, child)
		}
		child.keys = append(child.keys, at)
		n = child
	}
	return n, whole
}

// readTOMLValue is told where the value starts, since the parser does not say that of a list.
func readTOMLValue(text string, n *node, value *unstable.Node, start int) {
	n.kind = scalar
	n.isBlock = false
	n.value = span{start, start + len(value.Data)}
	switch value.Kind {
	case unstable.String:
		n.value.end = start + int(value.Raw.Length)
	case unstable.Array:
		n.kind = list
		next := n.inside()
		for items := value.Children(); items.Next(); {
			item := &node{start: skipPast(text, next, ",")}
			readTOMLValue(text, item, items.Node(), item.start)
			n.addItem(item)
			next = max(next, item.value.end)
		}
		n.value.end = closingEnd(text, n)
	case unstable.InlineTable:
		n.kind = object
		end := n.inside()
		for members := value.Children(); members.Next(); {
			end = max(end, addTOMLMember(text, n, members.Node()).value.end)
		}
		n.value.end = skipPast(text, end, ",") + len("}")
	}
}
