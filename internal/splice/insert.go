package splice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Member is a key with a value that is written already.
type Member struct{ Key, Value string }

// Prepend puts values that are written already at the front of a list.
func (e *Editor) Prepend(at string, values ...string) {
	for _, value := range slices.Backward(values) {
		e.insert(at, "", list, "0", value)
	}
}

// Append puts a value that is written already at the end of a list.
func (e *Editor) Append(at, value string) {
	n := e.find(at)
	if n == nil {
		return
	}
	last := ""
	if len(n.children) > 0 {
		last = n.children[len(n.children)-1].name
	}
	e.insert(at, last, list, fmt.Sprint(len(n.children)), value)
}

// Insert adds a member to an object, behind the member with a key, or at the front if that is "".
func (e *Editor) Insert(at, after string, m Member) {
	e.insert(at, after, object, m.Key, e.write(m))
}

// InsertObject is [Editor.Insert] for a member whose value is a new object.
func (e *Editor) InsertObject(at, after, key string, members ...Member) {
	n := e.find(at)
	if n == nil {
		return
	}
	var written []string
	for _, m := range members {
		written = append(written, e.write(m))
	}
	if !e.syntax.nestsByIndent || !n.isBlock {
		e.Insert(at, after, Member{key, "{" + strings.Join(written, ", ") + "}"})
		return
	}
	indent, _ := indentAt(e.text, n.value.start)
	lines := slices.Concat([]string{e.syntax.key(key) + ":"}, written)
	e.insert(at, after, object, key, strings.Join(lines, e.newline+indent+"  "))
}

// LastKey returns the last key of an object behind which a member can be inserted, or "".
func (e *Editor) LastKey(at string) string {
	n := e.find(at)
	if n == nil {
		return ""
	}
	for _, child := range slices.Backward(n.children) {
		if child.isOnePiece() && !child.isShared {
			return child.name
		}
	}
	return ""
}

func (e *Editor) write(m Member) string {
	return e.syntax.key(m.Key) + e.syntax.separator + m.Value
}

// insert adds the text of a member or an item, which will have a name.
func (e *Editor) insert(at, after string, wanted kind, name, text string) {
	n := e.find(at)
	switch {
	case n == nil:
		return
	case n.kind != wanted:
		e.err = fmt.Errorf("%q is not the list or the object that is expected", e.base+at)
	case wanted == object && n.child(name) != nil:
		e.err = fmt.Errorf("it already has %q", name)
	case after != "":
		e.insertAfter(n, e.findPlain(pointer.Join(at, after)), text)
	case len(n.children) > 0:
		first := n.children[0]
		e.replace(span{first.start, first.start}, first.lead(e.text)+text+e.gapAt(n, first))
	case n.isBlock:
		end := lineEnd(e.text, n.inside())
		e.replace(span{end, end}, e.newline+text)
	default:
		e.replace(span{n.inside(), n.inside()}, text)
	}
	e.undo = append(e.undo, Step{Do: doRemove, At: pointer.Join(at, name)})
}

func (e *Editor) insertAfter(container, sibling *node, text string) {
	if sibling == nil {
		return
	}
	end := sibling.value.end
	if container.isBlock {
		end = lineEnd(e.text, end) // A comment on that line stays with it.
	}
	e.replace(span{end, end}, e.gapAt(container, sibling)+sibling.lead(e.text)+text)
}

// gapAt returns what is to stand between a child and a new one next to it.
func (e *Editor) gapAt(container, child *node) string {
	indent, opensLine := indentAt(e.text, child.start)
	switch {
	case container.isBlock:
		return e.newline + indent
	case opensLine:
		return "," + e.newline + indent
	}
	return ", "
}
