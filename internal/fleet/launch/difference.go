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

// Each argument, variable and header takes some hundred digests, so a huge launch is not tried.
const mostParts = 100

// Difference tells how the launch differs from a pinned one, as a phrase such as
// "the variable X is new". Only the digest of that one is known, so it tries
// launches that are one step away. It returns "" if none of them fits.
func (l Launch) Difference(pinnedDigest string, otherWorkspaces []string) string {
	l, err := l.withEnvFileRead()
	if err != nil || len(l.Argv())+len(l.Env)+len(l.Headers) > mostParts {
		return ""
	}
	guesses := slices.Concat(
		[]guess{{earlier: l}}, // If the launch itself fits, there is no difference to tell.
		l.guessFolder(otherWorkspaces),
		guessValues("variable", l.Env, l.withEnv),
		guessValues("header", l.Headers, l.withHeaders),
		l.guessOAuth(),
		l.guessTLS(),
		l.guessArguments(),
	)
	for _, g := range guesses {
		if slices.Contains(g.earlier.spellingDigests(otherWorkspaces), pinnedDigest) {
			return g.difference
		}
	}
	return ""
}

// guessFolder tries the launch at the top of each workspace that is known.
func (l Launch) guessFolder(otherWorkspaces []string) []guess {
	var guesses []guess
	for _, workspace := range append([]string{l.Workspace, l.ProjectDir}, otherWorkspaces...) {
		earlier := l
		earlier.Workspace = workspace
		earlier.Dir = ""
		folder := earlier.Folder()
		if folder == "." {
			folder = "the project's folder"
		}
		guesses = append(guesses, guess{earlier: earlier, difference: "it was pinned to run in " + folder})
	}
	return guesses
}

func (l Launch) withEnv(env map[string]string) Launch {
	l.Env = env
	return l
}

func (l Launch) withHeaders(headers map[string]string) Launch {
	l.Headers = headers
	return l
}

// guessValues changes each variable or header. The function makes the launch that has the result.
func guessValues(noun string, values map[string]string, launchWith func(map[string]string) Launch) []guess {
	var guesses []guess
	add := func(earlier map[string]string, difference string) {
		guesses = append(guesses, guess{earlier: launchWith(earlier), difference: difference})
	}
	for _, name := range sortedNames(values) {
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

func (l Launch) guessTLS() []guess {
	withoutCA, withoutCert, withoutAny := l, l, l
	withoutCA.TLS.CA = ""
	withoutCert.TLS = TLS{CA: l.TLS.CA}
	withoutAny.TLS = TLS{}
	return []guess{
		{earlier: withoutCA, difference: "the private CA is new"},
		{earlier: withoutCert, difference: "the client certificate is new"},
		{earlier: withoutAny, difference: "the TLS settings are new"},
	}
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
	for i := 1; i < len(argv); i++ {
		add(i, i+1, "the argument "+shown[i]+" is new")
		if i+1 < len(argv) {
			add(i, i+2, "the arguments "+shown[i]+" "+shown[i+1]+" are new")
		}
	}
	return guesses
}
