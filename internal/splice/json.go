package splice

import "github.com/tailscale/hujson"

func parseJSON(text string) (*node, error) {
	// The library wants a line break after a comment at the very end.
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return nil, err
	}
	return jsonNode(value), nil
}

func jsonNode(v hujson.Value) *node {
	n := &node{start: v.StartOffset, value: span{v.StartOffset, v.EndOffset}}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.kind = object
		for _, member := range value.Members {
			child := jsonNode(member.Value)
			key, _ := member.Name.Value.(hujson.Literal) // A key is always one.
			child.name = key.String()
			child.start = member.Name.StartOffset
			child.keys = []span{{member.Name.StartOffset, member.Name.EndOffset}}
			n.children = append(n.children, child)
		}
	case *hujson.Array:
		n.kind = list
		for _, item := range value.Elements {
			n.addItem(jsonNode(item))
		}
	}
	return n
}
