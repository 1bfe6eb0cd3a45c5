package schema

import "encoding/json"

// A kind is a set of JSON types. Numbers are split so that each value is of exactly one kind.
type kind uint8

const (
	kindString kind = 1 << iota
	kindInteger
	kindBoolean
	kindNull
	kindFraction
	kindArray
	kindObject

	kindNumber = kindInteger | kindFraction
	kindAny    = kindString | kindNumber | kindBoolean | kindNull | kindArray | kindObject
)

// kindsByType has the names that the keyword type takes.
var kindsByType = map[string]kind{
	"string":  kindString,
	"integer": kindInteger,
	"number":  kindNumber,
	"boolean": kindBoolean,
	"null":    kindNull,
	"array":   kindArray,
	"object":  kindObject,
}

func (k kind) includes(one kind) bool {
	return k&one != 0
}

func kindOf(value any) kind {
	switch value := value.(type) {
	case string:
		return kindString
	case bool:
		return kindBoolean
	case json.Number:
		if ratOf(value).IsInt() {
			return kindInteger
		}
		return kindFraction
	case []any:
		return kindArray
	case map[string]any:
		return kindObject
	}
	return kindNull
}
