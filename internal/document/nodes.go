package document

import (
	"iter"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// membersOf yields the keys and values of a mapping, which the parser keeps in one list.
func membersOf(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], mapping.Content[i+1]) {
				return
			}
		}
	}
}

// followAlias returns the node that an alias stands for, and any other node as it is.
func followAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// shiftLines makes the lines of a block count from the top of its file.
func shiftLines(n *yaml.Node, linesBefore int) {
	n.Line += linesBefore
	for _, child := range n.Content {
		shiftLines(child, linesBefore)
	}
}

// findNode returns the key and the value at a pointer, or the nearest ones around it.
func findNode(root *yaml.Node, at string) (key, value *yaml.Node) {
	key = root
	value = root
	for _, step := range pointer.Keys(at) {
		nextKey, nextValue := childOf(followAlias(value), step)
		if nextKey == nil {
			break
		}
		key = nextKey
		value = nextValue
	}
	return key, value
}

// childOf returns a member's key and value, or an item as both. They are nil if there is none.
func childOf(n *yaml.Node, step string) (key, value *yaml.Node) {
	if n.Kind == yaml.SequenceNode {
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(n.Content) {
			return nil, nil
		}
		return n.Content[i], n.Content[i]
	}
	for key, value := range membersOf(n) {
		if key.Value == step {
			return key, value
		}
	}
	return nil, nil
}
