package splice

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Step takes one edit back. Steps are stored, so their JSON may only gain members.
type Step struct {
	Do string `json:"do"`
	At string `json:"at"`
	// Text is a key, a value, or all of a member with the space before it.
	Text []Part `json:"text,omitempty"`
	// A member comes back Skip bytes behind the one with the key After, or else behind its container's opening.
	After string `json:"after,omitempty"`
	Skip  int    `json:"skip,omitempty"`
}

const (
	doSet     = "set"
	doRename  = "rename"
	doRemove  = "remove"
	doRestore = "restore"
)

// A Part is a piece of text, or stands for the value that is written at a place.
type Part struct {
	Text    string `json:"text,omitempty"`
	ValueOf string `json:"valueOf,omitempty"`
}

// template returns the text of a span around a node, with a placeholder for each value that has moved.
func (e *Editor) template(whole span, at string, n *node, moves Moves) []Part {
	var parts []Part
	done := whole.start
	n.walk(at, func(at string, inner *node) {
		to, hasMoved := moves[at]
		if !hasMoved {
			return
		}
		if !inner.isOnePiece() || inner.value.start < done || inner.value.end > whole.end {
			e.err = fmt.Errorf("%q is in a form that ssx does not edit", e.base+at)
			return
		}
		if inner.value.start > done {
			parts = append(parts, Part{Text: e.text[done:inner.value.start]})
		}
		parts = append(parts, Part{ValueOf: to})
		done = inner.value.end
	})
	if done < whole.end {
		parts = append(parts, Part{Text: e.text[done:whole.end]})
	}
	return parts
}

// Replay takes steps that [Editor.Undo] returned, perhaps in an earlier run and for a text that has changed since.
func (e *Editor) Replay(steps []Step) {
	for _, step := range steps {
		var text strings.Builder
		for _, part := range step.Text {
			text.WriteString(part.Text)
			if part.ValueOf != "" {
				text.WriteString(e.Raw(part.ValueOf))
			}
		}
		if e.err != nil {
			return
		}
		switch step.Do {
		case doSet:
			e.Set(step.At, text.String(), nil)
		case doRename:
			e.renameBack(step.At, text.String())
		case doRemove:
			e.Remove(step.At, nil)
		case doRestore:
			e.restore(step, text.String())
		default:
			e.err = fmt.Errorf("there is no step %q", step.Do)
		}
	}
}

// renameBack refuses a key that has been added since, which JSON would otherwise hold twice.
func (e *Editor) renameBack(at, written string) {
	member := e.find(at)
	if member == nil {
		return
	}
	parent := pointer.Parent(at)
	position := slices.Index(e.lookUp(parent).children, member)
	e.setKey(at, written)
	if keys := e.Keys(parent); e.err == nil && position < len(keys) {
		key := keys[position]
		if slices.Contains(slices.Delete(keys, position, position+1), key) {
			e.err = fmt.Errorf("it already has %q", key)
		}
	}
}

// ValueSteps returns those steps that give a place its old value back.
func ValueSteps(steps []Step, at string) []Step { return only(steps, doSet, at) }

// KeySteps returns those steps that give a member its old key back.
func KeySteps(steps []Step, at string) []Step { return only(steps, doRename, at) }

func only(steps []Step, do, at string) []Step {
	return slices.DeleteFunc(slices.Clone(steps), func(s Step) bool { return s.Do != do || s.At != at })
}

var errMoved = errors.New("the text around a member has changed")

// restore puts a member back, if only space and comments lie between its place and its anchor.
func (e *Editor) restore(step Step, text string) {
	anchor := e.anchorOf(step)
	if e.err != nil {
		return
	}
	if added := e.lookUp(step.At); added != nil && added.keys != nil {
		e.err = fmt.Errorf("it already has %q", added.name)
		return
	}
	at := anchor + step.Skip
	if at < 0 || at > len(e.text) || skipPast(e.text, min(at, anchor), ",") < max(at, anchor) {
		e.err = errMoved
		return
	}
	e.replace(span{at, at}, text)
	e.find(step.At) // It fails if the text has landed in a comment.
}

// anchorOf returns the offset from which a step's Skip counts.
func (e *Editor) anchorOf(step Step) int {
	parentAt := pointer.Parent(step.At)
	if step.After != "" {
		if previous := e.findPlain(pointer.Join(parentAt, step.After)); previous != nil {
			return previous.value.end
		}
	} else if parent := e.find(parentAt); parent != nil {
		return parent.inside()
	}
	return 0
}
