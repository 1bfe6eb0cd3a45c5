package launch

import (
	"encoding/json"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
)

// Digest covers the unexpanded command, folder and URL, the names of variables
// and headers, and the names that their values draw on. Other values stay out,
// so that tokens can rotate, unless they choose which code runs.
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

// digest ignores the env file. Users' pins hold its result, so it must never change.
func (l Launch) digest() string {
	covered := map[string]any{
		"command": strings.Join(l.Command, "\x00"),
		"line":    l.MayBeLine && len(l.Argv()) > 1,
		"url":     l.URL,
		"env":     withoutSecrets(l.Env, IsCodeVariable),
		"headers": withoutSecrets(l.Headers, isPublicHeader),
		"oauth":   withoutSecrets(l.OAuth, isPublicOAuth),
	}
	if l.URL == "" {
		covered["folder"] = l.Dir
		covered["workspace"] = Portable(l.ProjectDir, l.Workspace)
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

func isPublicOAuth(name string) bool { return name != "client_secret" }
