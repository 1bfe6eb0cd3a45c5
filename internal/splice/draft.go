package splice

import (
	"cmp"
	"slices"
	"strings"
)

// A Draft is the edit of one value. It changes the file only once it is kept.
type Draft struct {
	Editor
	before string
	// part is where the draft's text stands in the file. It is nil if that text is the whole file.
	part *span
}

// Draft starts to edit the value at a place. The draft's own places start there.
// Drafts of one file come one after the other, and none lies within another.
func (e *Editor) Draft(at string) *Draft {
	d := &Draft{Editor: Editor{
		syntax: e.syntax, encoding: e.encoding, newline: e.newline,
		text: e.text, root: e.root, base: at, err: e.err,
	}}
	// Each edit parses the text again, and a client's file may be far larger than one entry.
	if n := d.find(""); n != nil && e.syntax.hasWholeValues {
		d.part = &n.value
		d.base = ""
		d.setText(e.text[n.value.start:n.value.end])
	}
	d.before = d.text
	return d
}

// Err returns the error of the first edit that failed.
func (d *Draft) Err() error { return d.err }

// CanBeUndone tries whether the steps of [Editor.Undo] give the very bytes back.
func (d *Draft) CanBeUndone() bool {
	undoer := d.Editor
	undoer.undo = nil
	undoer.Replay(d.Undo())
	return undoer.err == nil && undoer.text == d.before
}

// Keep makes a draft's edits part of the file.
func (e *Editor) Keep(d *Draft) {
	e.err = cmp.Or(e.err, d.err)
	if d.part != nil {
		e.kept = append(e.kept, d)
		return
	}
	e.text = d.text
	e.root = d.root
}

func (e *Editor) withDrafts() string {
	slices.SortFunc(e.kept, func(a, b *Draft) int { return cmp.Compare(a.part.start, b.part.start) })
	var text strings.Builder
	done := 0
	for _, d := range e.kept {
		text.WriteString(e.text[done:d.part.start])
		text.WriteString(d.text)
		done = d.part.end
	}
	text.WriteString(e.text[done:])
	return text.String()
}
