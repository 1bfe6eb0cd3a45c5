package document

import (
	"encoding/json"
	"strconv"
	"strings"
)

// A typedBool is a YAML boolean as it was typed, such as TRUE. Only [ReadAsTyped]
// makes one. It serves as text or as a boolean, whichever is asked for.
type typedBool string

// textOf accepts a string, and a boolean that was kept as typed.
func textOf(v any) (text string, ok bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case typedBool:
		return string(v), true
	}
	return "", false
}

// boolOf accepts a boolean, but no string: "true" in quotes is text.
func boolOf(v any) (value, ok bool) {
	switch v := v.(type) {
	case bool:
		return v, true
	case typedBool:
		value = strings.EqualFold(string(v), "true")
		return value, value || strings.EqualFold(string(v), "false")
	}
	return false, false
}

// scalarOf returns text as it is, and a number or a boolean as text.
func scalarOf(v any) (text string, ok bool) {
	switch v := v.(type) {
	case json.Number:
		return v.String(), true
	case bool:
		return strconv.FormatBool(v), true
	}
	return textOf(v)
}

// IsText reports whether the value is text.
func (d Doc) IsText() bool {
	_, ok := textOf(d.Value)
	return ok
}

// IsScalar reports whether the value is text, a number or a boolean.
func (d Doc) IsScalar() bool {
	_, ok := scalarOf(d.Value)
	return ok
}

// IsTrue reports whether the value at a pointer is the boolean true.
func (d Doc) IsTrue(at string) bool {
	value, ok := boolOf(d.Get(at).Value)
	return ok && value
}

// IsFalse reports whether the value at a pointer is the boolean false. A missing one is not.
func (d Doc) IsFalse(at string) bool {
	value, ok := boolOf(d.Get(at).Value)
	return ok && !value
}

// Text returns the text at a pointer, or "".
func (d Doc) Text(at string) string {
	text, _ := textOf(d.Get(at).Value)
	return text
}

// Texts returns the texts in the array at a pointer, or nil if there is no array.
func (d Doc) Texts(at string) []string {
	items, ok := d.Get(at).Value.([]any)
	if !ok {
		return nil
	}
	texts := []string{}
	for _, item := range items {
		if text, ok := textOf(item); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Scalars returns one scalar, or those in an array, as text.
func (d Doc) Scalars() []string {
	var texts []string
	for _, item := range asList(d.Value) {
		if text, ok := scalarOf(item); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// ScalarMembers returns those members of an object that are scalars, as text. It is never nil.
func (d Doc) ScalarMembers() map[string]string {
	texts := map[string]string{}
	for name, member := range d.Members() {
		if text, ok := scalarOf(member); ok {
			texts[name] = text
		}
	}
	return texts
}
