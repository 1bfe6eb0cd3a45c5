package mcpclient

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// IsCredential reports whether the name of a variable, header or flag says that its value is secret.
func IsCredential(name string) bool { return credentialName().MatchString(name) }

// Redact removes all of a URL but its origin from a text.
func Redact(address, text string) string { return secretsOf(Server{URL: address}).redact(text) }

// Shorter values are too likely to be ordinary words and numbers.
const (
	shortestGiven     = 4
	shortestInherited = 6
	shortestLeak      = 6
)

var credentialName = lazy.Regexp(`(?i)(token|secret|passw(or)?d|passphrase|credentials?|authorization|auth|cookie|key|[_-]pat)$`)

type secret struct {
	value, label string
	credential   bool // given for this server, under a name that says so
}

// secrets are the values that a server's words must not repeat.
type secrets struct {
	mu   sync.Mutex
	list []secret // longest first
}

func (s *secrets) all() []secret {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list
}

func (s *secrets) addToken(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := (secret{token, "[the OAuth token]", true}); len(token) >= shortestGiven && !slices.Contains(s.list, known) {
		s.list = append([]secret{known}, s.list...)
	}
}

func secretsOf(server Server) *secrets {
	var all []secret
	add := func(value, label string, credential bool) {
		quoted, _ := json.Marshal(value)
		for _, spelling := range []string{value, url.QueryEscape(value), url.PathEscape(value), string(quoted[1 : len(quoted)-1])} {
			if len(spelling) >= shortestGiven {
				all = append(all, secret{spelling, label, credential && len(value) >= shortestLeak})
			}
		}
	}
	addURL := func(address, label string, given bool) {
		u, err := url.Parse(address)
		if err != nil {
			return
		}
		password, _ := u.User.Password()
		add(password, label, given)
		for name, values := range u.Query() {
			for _, value := range values {
				add(value, label, given && credentialName().MatchString(name))
			}
		}
	}
	for name, values := range headerFor(server) {
		for _, value := range values {
			add(value, "["+name+" header]", credentialName().MatchString(name))
			if _, token, schemed := strings.Cut(value, " "); schemed {
				add(token, "["+name+" header]", credentialName().MatchString(name))
			}
		}
	}
	for _, variable := range server.Env {
		name, value, _ := strings.Cut(variable, "=")
		add(value, "$"+name, credentialName().MatchString(name))
		addURL(value, "[part of $"+name+"]", true)
	}
	if len(server.Command) > 0 {
		for _, variable := range os.Environ() {
			if name, value, _ := strings.Cut(variable, "="); credentialName().MatchString(name) || len(value) >= shortestInherited && !filepath.IsAbs(value) {
				add(value, "$"+name, false)
				addURL(value, "[part of $"+name+"]", false)
			}
		}
	} else if u, err := url.Parse(server.URL); err == nil {
		const label = "[part of the URL]"
		addURL(server.URL, label, true)
		for _, part := range append(strings.Split(u.Path, "/"), u.RequestURI(), u.Path, u.RawQuery, u.Fragment, u.User.Username()) {
			add(part, label, false)
		}
	}
	slices.SortStableFunc(all, func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) })
	return &secrets{list: slices.Compact(all)}
}

func (s *secrets) redact(text string) string {
	var pairs []string
	for _, secret := range s.all() {
		if strings.Contains(text, secret.value) {
			pairs = append(pairs, secret.value, secret.label)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// quote makes a server's words fit for one line of a message.
func (s *secrets) quote(text string) string {
	return shorten(strings.Join(strings.Fields(s.redact(text[:min(len(text), 64<<10)])), " "))
}

func shorten(text string) string {
	const longest = 400
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}

func (s *secrets) leak(v any) string {
	credentials := slices.DeleteFunc(slices.Clone(s.all()), func(s secret) bool { return !s.credential })
	if len(credentials) == 0 {
		return ""
	}
	text, _ := json.Marshal(v)
	for _, secret := range credentials {
		if strings.Contains(string(text), secret.value) {
			return secret.label
		}
	}
	return ""
}
