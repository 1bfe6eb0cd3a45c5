package proxy

import "maps"

// object returns a JSON value as an object, or nil if it is something else.
func object(v any) map[string]any {
	members, _ := v.(map[string]any)
	return members
}

// text returns a JSON value as a string, or "" if it is something else.
func text(v any) string {
	s, _ := v.(string)
	return s
}

// copyObject never returns nil, so the copy can be written to and encodes as {}.
func copyObject(members map[string]any) map[string]any {
	copied := make(map[string]any, len(members))
	maps.Copy(copied, members)
	return copied
}

// without returns a copy of an object that lacks one member.
func without(members map[string]any, key string) map[string]any {
	copied := copyObject(members)
	delete(copied, key)
	return copied
}

// with returns a copy of an object in which one member is set.
func with(members map[string]any, key string, value any) map[string]any {
	copied := copyObject(members)
	copied[key] = value
	return copied
}
