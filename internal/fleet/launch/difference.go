package launch

import (
	"maps"
	"slices"
	"strings"
)

// A guess is a launch that may have been pinned, with how the present one differs from it.
type guess struct {
	earlier    Launch
	difference string
}

// Each guess takes a few hundred digests, so a huge launch is not tried in full.
const mostGuesses = 200

// Difference tells how the launch differs from a pinned one, as a phrase such as
// "the variable X is new". Only the digest of that one is known, so it tries
// launches that are one step away. It returns "" if none of them fits.
func (l Launch) Difference(pinnedDigest string, otherWorkspaces []string) string {
	l, err := l.withEnvFileRead()
	if err != nil {
		return ""
	}
	guesses := slices.Concat(
		[]guess{{earlier: l}},
		l.guessFolder(otherWorkspaces),
		l.guessValues("variable", func(l *Launch) *map[string]string { return &l.Env }),
		l.guessValues("header", func(l *Launch) *map[string]string { return &l.Headers }),
		l.guessOAuth(),
		l.guessArguments(),
	)
	for _, g := range guesses[:min(len(guesses), mostGuesses)] {
		digests, _ := g.earlier.EquivalentDigests(otherWorkspaces) // It has no env file to fail on.
		if slices.Contains(digests, pinnedDigest) {
			return g.difference
		}
	}
	return ""
}

func (l Launch) guessFolder(otherWorkspaces []string) []guess {
	var guesses []guess
	for _, workspace := range append([]string{l.Workspace, l.ProjectDir}, otherWorkspaces...) {
		earlier := l
		earlier.Workspace = workspace
		earlier.Dir = ""
		difference := "it was pinned to run in " + earlier.Folder()
		guesses = append(guesses, guess{earlier: earlier, difference: difference})
	}
	return guesses
}

// guessValues tries the variables or the headers, whichever field selects.
func (l Launch) guessValues(noun string, field func(*Launch) *map[string]string) []guess {
	var guesses []guess
	add := func(values map[string]string, difference string) {
		earlier := l
		*field(&earlier) = values
		guesses = append(guesses, guess{earlier: earlier, difference: difference})
	}
	values := *field(&l)
	for _, name := range sortedNames(values) {
		if len(guesses) > mostGuesses {
			break
		}
		without := maps.Clone(values)
		delete(without, name)
		add(without, "the "+noun+" "+name+" is new")

		if sources := References(values[name]); sources != nil {
			written := maps.Clone(values)
			written[name] = ""
			add(written, "the "+noun+" "+name+" did not come from your "+strings.Join(sources, " and "))
		}
	}
	if len(values) > 1 {
		add(nil, "every "+noun+" is new")
	}
	return guesses
}

func (l Launch) guessOAuth() []guess {
	earlier := l
	earlier.OAuth = nil
	return []guess{{earlier: earlier, difference: "the OAuth settings are new"}}
}

// guessArguments leaves out each argument, and each pair such as a flag with its value.
func (l Launch) guessArguments() []guess {
	argv := l.Argv()
	shown := shownWords(argv, false)
	var guesses []guess
	add := func(start, end int, difference string) {
		earlier := l
		earlier.Command = slices.Concat(argv[:start], argv[end:])
		earlier.MayBeLine = false
		guesses = append(guesses, guess{earlier: earlier, difference: difference})
	}
	for i := 1; i < min(len(argv), mostGuesses); i++ {
		add(i, i+1, "the argument "+shown[i]+" is new")
		if i+1 < len(argv) {
			add(i, i+2, "the arguments "+shown[i]+" "+shown[i+1]+" are new")
		}
	}
	return guesses
}
