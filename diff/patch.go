package diff

import (
	"maps"
	"slices"
	"strconv"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A patch returns a whole schema with one edit made. It never changes its argument.
// The methods of view in this file return patches for the view's own version.
type patch func(root any) any

func changeNothing(root any) any {
	return root
}

// then returns a patch that makes both edits.
func (p patch) then(next patch) patch {
	return func(root any) any { return next(p(root)) }
}

// update replaces the view's schema with what f makes of it.
func (v view) update(f func(node any) any) patch {
	return func(root any) any { return updateAt(root, pointer.Keys(v.at), f) }
}

func (v view) replaceWith(node any) patch {
	return v.update(func(any) any { return node })
}

// copyKeywords gives keywords the values that they have in another view, and removes those that it lacks.
func (v view) copyKeywords(from view, keys ...string) patch {
	return func(root any) any {
		for _, key := range keys {
			root = setAt(root, v.pathTo(key), from.get(key))
		}
		return root
	}
}

// setProperty gives a property a schema, or removes it if the schema is absent.
func (v view) setProperty(name string, schema any) patch {
	return func(root any) any {
		path := append(v.pathTo("properties"), name)
		return setAt(root, path, schema)
	}
}

func (v view) addRequired(names ...any) patch {
	return func(root any) any {
		return updateAt(root, v.pathTo("required"), func(required any) any {
			return append(without(asList(required), names), names...)
		})
	}
}

func (v view) removeRequired(names ...any) patch {
	return func(root any) any {
		return updateAt(root, v.pathTo("required"), func(required any) any {
			return nonNil(without(asList(required), names))
		})
	}
}

// swapBranches removes some branches of a combinator, adds others, and moves the list from key to newKey.
func (v view) swapBranches(key, newKey string, remove, add []view) patch {
	return func(root any) any {
		var kept []any
		root = updateAt(root, v.pathTo(key), func(branches any) any {
			kept = without(asList(branches), nodes(remove))
			return absent
		})
		newPath := append(pointer.Keys(v.home(key)), newKey)
		return setAt(root, newPath, append(kept, nodes(add)...))
	}
}

// pathTo returns the steps from the root to a keyword.
func (v view) pathTo(key string) []string {
	return pointer.Keys(v.pointer(key))
}

// setAt is updateAt with a fixed value.
func setAt(root any, path []string, value any) any {
	return updateAt(root, path, func(any) any { return value })
}

// updateAt returns root with the value at a path replaced by what f makes of it.
// It copies only the objects and lists along the path, and creates missing objects.
// A member for which f returns absent is removed. A list that lacks the item stays as it is.
func updateAt(root any, path []string, f func(any) any) any {
	if len(path) == 0 {
		return f(root)
	}
	step := path[0]
	if items, ok := root.([]any); ok {
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(items) {
			return root
		}
		items = slices.Clone(items)
		items[i] = updateAt(items[i], path[1:], f)
		return items
	}
	members := map[string]any{}
	maps.Copy(members, asObject(root))
	value := updateAt(get(members, step), path[1:], f)
	if value == absent {
		delete(members, step)
	} else {
		members[step] = value
	}
	return members
}
