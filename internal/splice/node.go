package splice

import (
	"slices"
	"strconv"
	"strings"
)

// A span is a range of bytes in the text.
type span struct{ start, end int }

// unknown is the end of a value whose parser does not give it.
const unknown = -1

type kind int

const (
	scalar kind = iota
	object
	list
)

// A node says where a member of an object or an item of a list is written.
type node struct {
	// name is a member's key, or an item's index.
	name string
	// start is at the key, or at what leads to it: a dash, a bracket or other keys with dots.
	start int
	// keys has more than one span where TOML repeats the key of a table.
	keys  []span
	value span

	kind     kind
	children []*node
	// isBlock is set if the children stand on lines of their own, without commas or brackets.
	isBlock bool
	// isScattered is set for a TOML table that only the keys of its members spell out.
	isScattered bool
	// isShared is set for a YAML value with an anchor or a tag, and for an alias.
	isShared bool
}

// child returns the last one of a name, as the clients do.
func (n *node) child(name string) *node {
	for _, child := range slices.Backward(n.children) {
		if child.name == name {
			return child
		}
	}
	return nil
}

func (n *node) addItem(item *node) {
	item.name = strconv.Itoa(len(n.children))
	n.children = append(n.children, item)
}

// neighbours returns the children on each side of one. Either may be nil.
func (n *node) neighbours(child *node) (previous, next *node) {
	i := slices.Index(n.children, child)
	if i > 0 {
		previous = n.children[i-1]
	}
	if i+1 < len(n.children) {
		next = n.children[i+1]
	}
	return previous, next
}

// inside returns the offset at which a container's children can begin.
func (n *node) inside() int {
	if n.isBlock {
		return n.value.start
	}
	return n.value.start + 1
}

func (n *node) isOnePiece() bool {
	return n.value.end != unknown && !n.isScattered
}

// lead returns what must stand before a new sibling too: the dash of an item, or the keys before a member's own.
func (n *node) lead(text string) string {
	if n.keys == nil {
		return text[n.start:n.value.start]
	}
	return text[n.start:n.keys[0].start]
}

// skipSpace returns the first offset that is neither white space nor in a comment.
// Outside a value, each syntax has the marks of the others' comments nowhere.
func skipSpace(text string, at int) int {
	for at < len(text) {
		rest := text[at:]
		switch {
		case strings.ContainsRune(" \t\r\n", rune(rest[0])):
			at++
		case rest[0] == '#', strings.HasPrefix(rest, "//"):
			at = lineEnd(text, at)
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			at += len("/*") + len(comment) + len("*/")
		default:
			return at
		}
	}
	return len(text)
}

// skipPast is skipSpace that also passes one mark, such as a comma, if that comes next.
func skipPast(text string, at int, mark string) int {
	at = skipSpace(text, at)
	if strings.HasPrefix(text[at:], mark) {
		return skipSpace(text, at+len(mark))
	}
	return at
}

// closingEnd returns the end of a container in brackets, once its children are known.
func closingEnd(text string, n *node) int {
	at := n.inside()
	if len(n.children) > 0 {
		at = n.children[len(n.children)-1].value.end
	}
	if at == unknown {
		return unknown
	}
	at = skipPast(text, at, ",")
	if at == len(text) || !strings.ContainsRune("]}", rune(text[at])) {
		return unknown
	}
	return at + 1
}

// lineEnd returns the offset of the line break that follows an offset, or that of the text's end.
func lineEnd(text string, at int) int {
	if i := strings.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}

// indentAt returns white space as wide as the line up to an offset, and whether the line has only that.
func indentAt(text string, at int) (indent string, opensLine bool) {
	lineStart := strings.LastIndexByte(text[:at], '\n') + 1
	before := text[lineStart:at]
	if strings.Trim(before, " \t") == "" {
		return before, true
	}
	return strings.Repeat(" ", len(before)), false
}
