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
	"sync/atomic"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// Shorter values are too likely to be ordinary words and numbers.
const (
	minSecretLength     = 4
	minInheritedLength  = 6
	minCredentialLength = 6
)

var credentialName = lazy.Regexp(
	`(?i)(token|secret|passw(or)?d|passphrase|credentials?|authorization|auth|cookie|key|[_-]pat)$`)

// IsCredential reports whether the name of a variable, header or flag says that its value is secret.
func IsCredential(name string) bool {
	return credentialName().MatchString(name)
}

// A secret is a value that no message may quote.
type secret struct {
	value string
	label string // what a message shows in its place
	// credential is set for a value that was given for this server, under a name
	// that says that it is secret. It must not reach a manifest either.
	credential bool
}

// secrets are the values that a server could know, and that its words must not repeat.
type secrets struct {
	mu sync.Mutex
	// list has tokens first and then the longest values, so that no part is replaced before its whole.
	list []secret

	cookies cookies
	// denial is the latest refusal for want of credentials.
	denial atomic.Pointer[refusal]
	// lacksCertificate is set once the server has asked in vain for a client certificate.
	// It asks only when a socket is opened, and later requests use that socket again.
	lacksCertificate atomic.Bool
}

// secretsOf collects a server's headers and variables, and the parts of its URL.
func secretsOf(server Server) *secrets {
	s := &secrets{}
	s.addHeaders(server)
	s.addGivenVariables(server.Env)
	if server.isCommand() {
		s.addInheritedVariables()
	} else {
		s.addServerURL(server.URL)
	}
	slices.SortStableFunc(s.list, func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) })
	s.list = slices.Compact(s.list)
	return s
}

func (s *secrets) addHeaders(server Server) {
	for name, values := range headerFor(server) {
		label := "[" + name + " header]"
		for _, value := range values {
			s.add(secret{value: value, label: label, credential: IsCredential(name)})
			// A server may repeat "Bearer TOKEN" without its first word.
			if _, token, ok := strings.Cut(value, " "); ok {
				s.add(secret{value: token, label: label, credential: IsCredential(name)})
			}
		}
	}
}

// addGivenVariables adds every value, whatever its name, and the secret parts of one that is a URL.
func (s *secrets) addGivenVariables(env []string) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		s.add(secret{value: value, label: "$" + name, credential: IsCredential(name)})
		for _, part := range secretsInURL(value, "[part of $"+name+"]") {
			s.add(part)
		}
	}
}

// addInheritedVariables leaves out paths, without which a stack trace would be unreadable.
func (s *secrets) addInheritedVariables() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		looksHarmless := len(value) < minInheritedLength || filepath.IsAbs(value)
		if looksHarmless && !IsCredential(name) {
			continue
		}
		s.add(secret{value: value, label: "$" + name})
		for _, part := range secretsInURL(value, "[part of $"+name+"]") {
			part.credential = false // It was not given for this server.
			s.add(part)
		}
	}
}

// addServerURL adds all but the origin, since paths hold secrets too.
func (s *secrets) addServerURL(address string) {
	const label = "[part of the URL]"
	u, err := url.Parse(address)
	if err != nil {
		return
	}
	for _, part := range secretsInURL(address, label) {
		s.add(part)
	}
	parts := strings.Split(u.Path, "/")
	parts = append(parts, u.RequestURI(), u.Path, u.RawQuery, u.Fragment, u.User.Username())
	for _, part := range parts {
		s.add(secret{value: part, label: label})
	}
}

// secretsInURL returns the password and the query's values, if the text is a URL.
func secretsInURL(text, label string) []secret {
	u, err := url.Parse(text)
	if err != nil {
		return nil
	}
	password, _ := u.User.Password()
	found := []secret{{value: password, label: label, credential: true}}
	for name, values := range u.Query() {
		for _, value := range values {
			found = append(found, secret{value: value, label: label, credential: IsCredential(name)})
		}
	}
	return found
}

// add records a secret as it is, and as a URL or JSON would spell it. It is only for secretsOf, and takes no lock.
func (s *secrets) add(given secret) {
	credential := given.credential && len(given.value) >= minCredentialLength
	quoted, _ := json.Marshal(given.value) // A string always encodes.
	inJSON := string(quoted[1 : len(quoted)-1])
	for _, spelling := range []string{given.value, url.QueryEscape(given.value), url.PathEscape(given.value), inJSON} {
		if len(spelling) >= minSecretLength {
			s.list = append(s.list, secret{value: spelling, label: given.label, credential: credential})
		}
	}
}

// addToken records an OAuth token.
func (s *secrets) addToken(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	added := secret{value: token, label: "[the OAuth token]", credential: true}
	if len(token) >= minSecretLength && !slices.Contains(s.list, added) {
		s.list = append([]secret{added}, s.list...)
	}
}

// all returns a new list.
func (s *secrets) all() []secret {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Concat(s.list, s.cookies.secrets())
}
