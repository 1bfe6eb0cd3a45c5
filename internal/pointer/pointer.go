// Package pointer works with JSON Pointers (RFC 6901).
package pointer

import (
	"strconv"
	"strings"
)

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Join returns the pointer to a member of what base points to.
func Join(base, key string) string { return base + "/" + escaper.Replace(key) }

// Index returns the pointer to an item of what base points to.
func Index(base string, i int) string { return base + "/" + strconv.Itoa(i) }

// Keys returns the steps of a pointer.
func Keys(pointer string) []string {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		keys[i] = unescaper.Replace(key)
	}
	return keys
}

// Parent returns a pointer without its last step. The whole document is its own parent.
func Parent(pointer string) string {
	return pointer[:max(strings.LastIndexByte(pointer, '/'), 0)]
}

// Within reports whether pointer is base or lies below it.
func Within(pointer, base string) bool {
	rest, ok := strings.CutPrefix(pointer, base)
	return ok && (rest == "" || rest[0] == '/')
}

// Get returns the part of v that pointer names.
func Get(v any, pointer string) (any, bool) {
	for _, key := range Keys(pointer) {
		next, ok := child(v, key)
		if !ok {
			return nil, false
		}
		v = next
	}
	return v, true
}

// child returns one member of an object, or one item of an array.
func child(parent any, key string) (any, bool) {
	switch parent := parent.(type) {
	case map[string]any:
		member, ok := parent[key]
		return member, ok
	case []any:
		i, err := strconv.Atoi(key)
		// An index has one spelling, so "01" and "+1" name nothing.
		if err == nil && key == strconv.Itoa(i) && i >= 0 && i < len(parent) {
			return parent[i], true
		}
	}
	return nil, false
}
