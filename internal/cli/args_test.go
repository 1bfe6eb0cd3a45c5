package cli

import (
	"slices"
	"strings"
	"testing"
)

// It only reorders: running a command line could start any program.
func FuzzArguments(f *testing.F) {
	f.Add("verify|m.json|--trust|key.pub|--full|-")
	f.Add("trust|add|--server=a|k|-h")
	f.Add("help|policy|init|-o")
	app := new(invocation).app()
	f.Fuzz(func(t *testing.T, line string) {
		words := slices.DeleteFunc(strings.Split(line, "|"), func(word string) bool { return word == "--" })
		complete(app, words)
		ordered, err := flagsFirst(app, slices.Clone(words))
		if err != nil || !slices.Contains(ordered, "--") {
			return
		}
		if again, err := flagsFirst(app, slices.DeleteFunc(slices.Clone(ordered), func(word string) bool { return word == "--" })); !slices.Equal(again, ordered) {
			t.Fatalf("%q becomes %q, and then %q (%v)", words, ordered, again, err)
		}
		if len(strings.Join(ordered, "|")) != len(strings.Join(words, "|"))+len("|--") {
			t.Fatalf("%q loses something as %q", words, ordered)
		}
	})
}
