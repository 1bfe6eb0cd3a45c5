package launch

import (
	"slices"
	"strings"
)

// Describe returns what a person must see before the launch runs, as lines that
// continue the word "It". The caller escapes them for its output.
//
// A URL among the arguments may name the code that runs, so withPaths shows its
// path. That is for a terminal only, because paths hold secrets too.
func (l Launch) Describe(withPaths bool) []string {
	lines := []string{"runs " + shownCommand(l.Argv(), withPaths), "in " + l.Folder()}
	if l.URL != "" {
		lines = []string{"connects to " + shownOrigin(l.URL)}
	}
	if l.WantsSandbox && l.URL == "" {
		lines = append(lines, "unsandboxed: its entry has sandboxEnabled, which ssx cannot honour")
	}
	variables, err := l.Variables()
	if err != nil {
		lines = append(lines, "with variables that are not known, because "+err.Error())
	}
	return slices.Concat(
		lines,
		describeValues("with the variable ", variables, IsCodeVariable, withPaths),
		describeValues("with the header ", l.Headers, isPublicHeader, withPaths),
		describeValues("with the OAuth ", l.OAuth, isPublicOAuth, withPaths),
		describeValues("with the TLS ", l.TLS.paths(), isPublicPath, withPaths),
	)
}

// describeValues shows the same values that the digest covers.
func describeValues(opening string, values map[string]string, isPublic func(string) bool, withPaths bool) []string {
	var lines []string
	for _, name := range sortedNames(values) {
		line := opening + name
		sources := References(values[name])
		switch {
		case isPublic(name):
			line += " = " + shownCommand([]string{values[name]}, withPaths)
		case sources != nil:
			line += ", from your " + strings.Join(sources, " and ")
		}
		lines = append(lines, line)
	}
	return lines
}

// Summary returns the command or the origin in one line, without secrets.
func (l Launch) Summary() string {
	if l.URL != "" {
		return shownOrigin(l.URL)
	}
	return shownCommand(l.Argv(), false)
}
