package diff

import (
	"maps"
	"strconv"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A patch makes one edit in a copy of a whole schema.
type patch func(root any) any

// set returns a patch that gives keywords of the view the values that another
// schema has for them.
func (v view) set(from map[string]any, keys ...string) patch {
	return func(root any) any {
		for _, key := range keys {
			root = replace(root, pointer.Keys(v.pointer(key)), func(any) any { return get(from, key) })
		}
		return root
	}
}

func (v view) update(with func(any) any) patch {
	return func(root any) any { return replace(root, pointer.Keys(v.at), with) }
}

func (v view) become(node any) patch { return v.update(func(any) any { return node }) }

func (p patch) then(next patch) patch { return func(root any) any { return next(p(root)) } }

// replace copies only the path to the value that it changes.
func replace(v any, path []string, with func(any) any) any {
	if len(path) == 0 {
		return with(v)
	}
	if items, ok := v.([]any); ok {
		i, err := strconv.Atoi(path[0])
		if err != nil || i >= len(items) {
			return v
		}
		items = append([]any{}, items...)
		items[i] = replace(items[i], path[1:], with)
		return items
	}
	members := map[string]any{}
	if original, ok := v.(map[string]any); ok {
		maps.Copy(members, original)
	}
	if members[path[0]] = replace(get(members, path[0]), path[1:], with); members[path[0]] == absent {
		delete(members, path[0])
	}
	return members
}

func (v view) setProperty(name string, schema any) patch {
	return func(root any) any {
		return replace(root, append(pointer.Keys(v.pointer("properties")), name), func(any) any { return schema })
	}
}

func (v view) require(required bool, names ...any) patch {
	return func(root any) any {
		return replace(root, pointer.Keys(v.pointer("required")), func(current any) any {
			list, _ := current.([]any)
			if list = append([]any{}, without(list, names)...); required {
				list = append(list, names...)
			}
			return list
		})
	}
}

func (v view) swapBranches(key, newKey string, out, in []view) patch {
	return func(root any) any {
		var kept []any
		root = replace(root, pointer.Keys(v.pointer(key)), func(list any) any {
			items, _ := list.([]any)
			kept = without(items, nodes(out))
			return absent
		})
		return replace(root, append(pointer.Keys(v.home(key)), newKey), func(any) any { return append(kept, nodes(in)...) })
	}
}
