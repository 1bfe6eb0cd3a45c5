package launch

import (
	"cmp"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
)

// ErrAnotherLaunch is the error of [Launch.AsStarted] for words that the launch cannot expand to.
var ErrAnotherLaunch = errors.New("guard was given another command or URL than the server's own")

// A Start is how a client started guard. The client has filled in the variables
// of its entry by then, also those that only it knows or that it asked its user for.
type Start struct {
	// Command is what follows the two dashes. It is nil for a remote server.
	Command []string
	// InAnyWorkspace is set if the client uses the entry in other folders than the launch's workspace.
	InAnyWorkspace bool
}

// AsStarted is [Launch.Expanded] with the client's own values: those in the command, and
// those in the environment. Of what chooses the code that runs, they may only fill in variables.
func (l Launch) AsStarted(start Start) (Launch, error) {
	if (l.URL == "") != (start.Command != nil) {
		return Launch{}, ErrAnotherLaunch
	}
	f := filler{expander: l.expander(), Start: start}
	// A config in the user's home applies everywhere, even if the project is there too.
	if home, _ := os.UserHomeDir(); f.workspace == home {
		f.InAnyWorkspace = true
	}
	if l.URL != "" {
		return f.remote(l)
	}
	return f.local(l)
}

// A filler takes a client's values, and expands those that the client did not give.
type filler struct {
	*expander
	Start
}

func (f filler) remote(l Launch) (Launch, error) {
	started := Launch{
		URL:     os.Getenv(URLCarrier),
		Headers: map[string]string{},
		OAuth:   f.values(l.OAuth),
		TLS:     l.TLS.expanded(f.expander),
	}
	if !f.fits(l.URL, started.URL) {
		return Launch{}, ErrAnotherLaunch
	}
	for _, name := range sortedNames(l.Headers) {
		started.Headers[name] = f.valueOf(CarrierOf(HeaderCarrier, name), l.Headers[name])
	}
	return started, f.err
}

func (f filler) local(l Launch) (Launch, error) {
	command, ok := f.commandFor(l.Argv())
	if !ok {
		return Launch{}, ErrAnotherLaunch
	}
	started := Launch{Command: command, Dir: f.folder(l), Env: map[string]string{}}
	variables, err := l.Variables()
	for _, name := range sortedNames(variables) {
		template := variables[name]
		given, isSet := os.LookupEnv(name)
		switch {
		case !isSet && template == "${"+name+":-}":
			// It is only passed on, and there is nothing to pass.
		case IsCodeVariable(name) && !f.fits(template, given):
			started.Env[name] = f.text(template)
		default:
			started.Env[name] = f.valueOf(name, template)
		}
	}
	return started, cmp.Or(err, f.err)
}

// commandFor returns the client's words, if they fit. The first may be a whole command line.
func (f filler) commandFor(argv []string) (command []string, ok bool) {
	if len(f.Command) == 0 {
		return nil, false
	}
	split := slices.Concat(SplitLine(f.Command[0]), f.Command[1:])
	for _, words := range [][]string{slices.Clone(f.Command), split} {
		if !slices.EqualFunc(argv, words, f.fits) {
			continue
		}
		if strings.HasPrefix(words[0], "~/") {
			words[0] = Resolve("", words[0])
		}
		return words, true
	}
	return nil, false
}

// folder returns the pinned folder. Where that depends on what only the client knows, it returns "",
// since the client has started guard there.
func (f filler) folder(l Launch) string {
	dir, err := l.WorkingDir()
	followsClient := f.InAnyWorkspace && slices.ContainsFunc(References(l.Dir), isWorkspaceVariable)
	if err != nil || followsClient {
		return ""
	}
	return dir
}

// valueOf prefers what the client has put into a variable.
func (f filler) valueOf(variable, template string) string {
	if value, isSet := os.LookupEnv(variable); isSet {
		return value
	}
	return f.text(template)
}

// fits reports whether text is the template with something in the place of each variable.
// In an entry of one workspace, ${workspaceFolder} must be that very folder.
func (f filler) fits(template, text string) bool {
	pattern := `(?s)^`
	done := 0
	for _, at := range reference().FindAllStringIndex(template, -1) {
		pattern += regexp.QuoteMeta(template[done:at[0]]) + f.patternFor(template[at[0]:at[1]])
		done = at[1]
	}
	expression, err := regexp.Compile(pattern + regexp.QuoteMeta(template[done:]) + `$`)
	if err != nil {
		return false
	}
	match := expression.FindStringSubmatch(text)
	return match != nil && !slices.ContainsFunc(match[1:], f.isAnotherWorkspace)
}

func (f filler) patternFor(reference string) string {
	switch {
	case reference == "$${":
		return `\$\{`
	case reference == "${workspaceFolder}" && !f.InAnyWorkspace:
		// The group is for another spelling of the folder, as through a link.
		return `(?:` + regexp.QuoteMeta(f.workspace) + `|(.+))`
	}
	return `.*`
}

func (f filler) isAnotherWorkspace(path string) bool {
	if path == "" {
		return false // It has the folder's own spelling.
	}
	given, givenErr := os.Stat(path)
	own, ownErr := os.Stat(f.workspace)
	return givenErr != nil || ownErr != nil || !os.SameFile(given, own)
}
