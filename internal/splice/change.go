package splice

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// Moves say where values have been copied to: for each old place, the new one.
// A step that brings such a value back holds that new place, and not the value.
type Moves map[string]string

// Set replaces a value by one that is written already.
func (e *Editor) Set(at, value string, moves Moves) {
	n := e.findPlain(at)
	if n == nil {
		return
	}
	old := e.template(n.value, at, n, moves)
	if n.value.start == n.value.end {
		value = " " + value // YAML's empty value starts right at the colon.
	}
	e.replace(n.value, value)
	e.undo = append(e.undo, Step{Do: doSet, At: at, Text: old})
}

// Rename gives a member another key.
func (e *Editor) Rename(at, key string) {
	parent := pointer.Parent(at)
	if e.err == nil && e.lookUp(pointer.Join(parent, key)) != nil {
		e.err = fmt.Errorf("it already has %q", key)
	}
	old := e.setKey(at, e.syntax.key(key))
	e.undo = append(e.undo, Step{Do: doRename, At: pointer.Join(parent, key), Text: []Part{{Text: old}}})
}

// setKey takes the new key as it is written, and returns the old one so.
func (e *Editor) setKey(at, written string) (old string) {
	n := e.find(at)
	if n == nil {
		return ""
	}
	text := e.text
	for _, key := range slices.Backward(n.keys) {
		old = text[key.start:key.end]
		text = text[:key.start] + written + text[key.end:]
	}
	e.setText(text)
	return old
}

var errComment = errors.New("a comment inside it would be lost; move that comment above the entry")

// Remove takes out a member or an item. It fails if a comment would go with it.
func (e *Editor) Remove(at string, moves Moves) {
	parentAt := pointer.Parent(at)
	parent, n := e.find(parentAt), e.findPlain(at)
	if n == nil {
		return
	}
	if e.holdsComment(n) {
		e.err = errComment
		return
	}
	previous, next := parent.neighbours(n)
	cut, comma := e.flowCut(previous, n, next)
	if parent.isBlock {
		cut, comma = e.blockCut(previous, n, next), span{}
	}
	step := Step{Do: doRestore, At: at, Text: e.template(cut, at, n, moves)}
	if previous != nil {
		step.After = previous.name
	}
	e.setText(e.text[:comma.start] + e.text[comma.end:cut.start] + e.text[cut.end:])
	// Without its last member, a YAML object is null, and so has no place to come back to.
	if emptied := e.lookUp(parentAt); emptied != nil && emptied.kind != scalar {
		step.Skip = cut.start - e.anchorOf(step)
	}
	e.undo = append(e.undo, step)
}

// flowCut returns what goes with a child that stands between commas. Where a comment
// separates it from the comma before it, that comma has a span of its own.
func (e *Editor) flowCut(previous, n, next *node) (cut, comma span) {
	hasPrevious := previous != nil && previous.isOnePiece()
	if hasPrevious && strings.TrimSpace(e.text[previous.value.end:n.start]) == "," {
		return span{previous.value.end, n.value.end}, span{}
	}
	if next != nil && strings.TrimSpace(e.text[n.value.end:next.start]) == "," {
		return span{n.start, next.start}, span{}
	}
	cut = span{n.start, n.value.end}
	if strings.HasPrefix(e.text[cut.end:], ",") {
		return span{cut.start, cut.end + 1}, span{}
	}
	if hasPrevious {
		comma.start = min(skipSpace(e.text, previous.value.end), cut.start)
		comma.end = min(comma.start+1, cut.start)
	}
	return cut, comma
}

// blockCut returns what goes with a child that has its own lines.
func (e *Editor) blockCut(previous, n, next *node) span {
	if previous == nil && next != nil && strings.TrimSpace(e.text[n.value.end:next.start]) == "" {
		return span{n.start, next.start}
	}
	before := strings.TrimRight(e.text[:n.start], " \t")
	return span{len(strings.TrimRight(before, "\r\n")), n.value.end}
}

// holdsComment looks at all of a node's text that is neither a key nor a scalar.
func (e *Editor) holdsComment(n *node) bool {
	var around strings.Builder
	done := n.start
	n.walk("", func(_ string, inner *node) {
		own := slices.Clone(inner.keys)
		if inner.kind == scalar {
			own = append(own, inner.value)
		}
		for _, s := range own {
			if s.start >= done && s.end >= s.start && s.end <= n.value.end {
				around.WriteString(withoutHeading(e.text[done:s.start]))
				done = s.end
			}
		}
	})
	around.WriteString(e.text[done:max(done, n.value.end)])
	return strings.ContainsAny(around.String(), "#/")
}

// withoutHeading drops the keys of the outer tables from a TOML heading, since they may hold any character.
func withoutHeading(text string) string {
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, ".") && !strings.Contains(text, "\n") {
		return ""
	}
	return text
}

// walk visits a node and all below it, in the order of the text.
func (n *node) walk(at string, visit func(at string, n *node)) {
	visit(at, n)
	for _, child := range n.children {
		child.walk(pointer.Join(at, child.name), visit)
	}
}
