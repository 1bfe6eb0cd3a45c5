package launch

import (
	"encoding/json"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
)

// Digest covers the unexpanded command, folder, URL and TLS paths, the names of
// variables and headers, and the names that their values draw on. Other values
// stay out, so that tokens can rotate, unless they choose which code runs.
func (l Launch) Digest() (string, error) {
	l, err := l.withEnvFileRead()
	return l.digest(), err
}

// withEnvFileRead moves the variables of the env file into the launch itself.
func (l Launch) withEnvFileRead() (Launch, error) {
	variables, err := l.Variables()
	l.Env = variables
	l.EnvFile = ""
	return l, err
}

// A writtenCommand is a command as a digest holds it.
type writtenCommand struct {
	words []string
	// isLine is set if the first word may be a line, and the command has more than one word.
	isLine bool
}

// digest ignores the env file.
func (l Launch) digest() string {
	isLine := l.MayBeLine && len(l.Argv()) > 1
	return l.digestWith(writtenCommand{words: l.Command, isLine: isLine})
}

// digestWith puts a command in the place of the launch's own. Users' pins hold
// its result, so it must never change.
func (l Launch) digestWith(command writtenCommand) string {
	covered := map[string]any{
		"command": strings.Join(command.words, "\x00"),
		"line":    command.isLine,
		"url":     l.URL,
		"env":     withoutSecrets(l.Env, IsCodeVariable),
		"headers": withoutSecrets(l.Headers, isPublicHeader),
		"oauth":   withoutSecrets(l.OAuth, isPublicOAuth),
	}
	if l.URL == "" {
		covered["folder"] = l.Dir
		covered["workspace"] = Portable(l.ProjectDir, l.Workspace)
	}
	// The member is left out where it is empty, since pins without it exist.
	if l.TLS != (TLS{}) {
		covered["tls"] = l.TLS.paths()
	}
	text, _ := json.Marshal(covered) // It sorts the keys, and cannot fail on these types.
	return canon.Digest(text)
}

// withoutSecrets replaces each value that is not public by the names that it draws on.
func withoutSecrets(values map[string]string, isPublic func(name string) bool) map[string]string {
	kept := map[string]string{}
	for name, value := range values {
		if isPublic(name) {
			kept[name] = value
		} else {
			kept[name] = strings.Join(References(value), " ")
		}
	}
	return kept
}

// Any header may hold a token, whatever its name.
func isPublicHeader(string) bool { return false }

// isPublicOAuth reports whether an OAuth setting may be shown and hashed.
func isPublicOAuth(name string) bool { return name != "client_secret" }
