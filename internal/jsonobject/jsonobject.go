// Package jsonobject reads and joins the members of JSON objects.
package jsonobject

import (
	"cmp"
	"maps"
)

// Merged returns a new object, which is never nil.
func Merged(under, over map[string]any) map[string]any {
	all := make(map[string]any, len(under)+len(over))
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// Name is what findings call a definition: its name, or else its address.
func Name(definition map[string]any) string {
	text := func(key string) string {
		s, _ := definition[key].(string)
		return s
	}
	return cmp.Or(text("name"), text("uriTemplate"), text("uri"))
}
