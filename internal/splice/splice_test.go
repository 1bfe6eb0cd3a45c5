package splice

import "testing"

// Each sample has an object o with a text a, a list l and an object h.
var samples = []struct{ file, text string }{
	{"a.json", `{"o": {"a": "x", "l": [], "h": {"k": "v"}}}`},
	{"a.json", "// top\r\n{\"o\": {\r\n\t\"a\": \"x\", /* c */\r\n\t\"l\": [\r\n\t\t1,\r\n\t],\r\n\t\"h\": {\"k\": \"v\"},\r\n}} // end"},
	{"a.toml", "[o] # c\na = '''x''' # c\nl = [ # c\n  [1], {b.c = 2},\n]\n\n[o.h]\nk = 'v'\n"},
	{"a.toml", "o = {a = 'x', l = [true], h = {k = 'v'}}"},
	{"a.yaml", "# top\no:\n  a: é # c\n  l:\n  - 1\n  h:\n    k: \"v\\\"\"\n"},
	{"a.yaml", "o: {a: 'x''', l: [1, ], h: {k: v}}\n---\nother: 1\n"},
}

// edits has each kind of edit once.
var edits = []func(*Editor){
	func(e *Editor) { e.Set("/a", Quote("new\n"), nil) },
	func(e *Editor) { e.Prepend("/l", QuoteAll("p", "q")...) },
	func(e *Editor) { e.Append("/l", Quote("z")) },
	func(e *Editor) { e.Insert("", "a", Member{"b", Quote("b")}) },
	func(e *Editor) { e.Insert("/h", "", Member{"f", Quote("f")}) },
	func(e *Editor) { e.InsertObject("", "a", "n", Member{"x", "1"}, Member{"y", "2"}) },
	func(e *Editor) { e.Rename("/h", "g") },
	func(e *Editor) {
		e.Insert("", "a", Member{"moved", e.Raw("/h/k")})
		e.Remove("/h", Moves{"/h/k": "/moved"})
	},
}

// editAndUndo returns a text after an edit, and after that is taken back by another editor.
func editAndUndo(file string, text []byte, edit func(*Editor)) (edited, restored []byte, err error) {
	whole, err := Open(file, text)
	if err != nil {
		return nil, nil, err
	}
	editor := whole.Draft("/o")
	edit(&editor.Editor)
	whole.Keep(editor)
	if edited, err = whole.Bytes(); err != nil {
		return nil, nil, err
	}
	if whole, err = Open(file, edited); err != nil {
		return edited, nil, err
	}
	undoer := whole.Draft("/o")
	undoer.Replay(editor.Undo())
	whole.Keep(undoer)
	restored, err = whole.Bytes()
	return edited, restored, err
}

func TestEachEditIsTakenBackToTheByte(t *testing.T) {
	for _, sample := range samples {
		for i, edit := range edits {
			edited, restored, err := editAndUndo(sample.file, []byte(sample.text), edit)
			if err != nil || string(edited) == sample.text || string(restored) != sample.text {
				t.Errorf("edit %d of %q: got %q, and then %q, %v", i, sample.text, edited, restored, err)
			}
		}
	}
}

// An edit may fail on any text. One that does not must leave a text that can be edited again.
func FuzzEdits(f *testing.F) {
	for i, sample := range samples {
		for j := range edits {
			f.Add(uint(i), uint(j), []byte(sample.text))
		}
	}
	f.Fuzz(func(t *testing.T, sample, edit uint, text []byte) {
		file := samples[sample%uint(len(samples))].file
		edited, _, _ := editAndUndo(file, text, edits[edit%uint(len(edits))])
		if edited == nil {
			return
		}
		if _, err := Open(file, edited); err != nil {
			t.Errorf("%q: %v", edited, err)
		}
	})
}
