package keys

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/glob"
)

// namespace is what an entry's namespaces must match, if it has any.
const namespace = "ssx"

// A TrustList says whose signatures count. An empty one trusts nobody. Lists
// are joined with append.
type TrustList []Entry

// An Entry is one line of a trust list.
type Entry struct {
	Key     ed25519.PublicKey
	Revoked bool // beats every other entry, whatever the fields below say

	// Each is a list of OpenSSH patterns, such as "acme-*,!acme-test". An empty
	// one restricts nothing.
	Servers, Namespaces string

	ValidAfter, ValidBefore time.Time // zero for no bound
	Comment                 string
}

// Revokes reports whether the list revokes key.
func (l TrustList) Revokes(key ed25519.PublicKey) bool {
	return slices.ContainsFunc(l, func(e Entry) bool { return e.Revoked && e.Key.Equal(key) })
}

// Comment returns what the list calls key: the first comment on one of its entries, or "".
func (l TrustList) Comment(key ed25519.PublicKey) string {
	for _, e := range l {
		if e.Comment != "" && e.Key.Equal(key) {
			return e.Comment
		}
	}
	return ""
}

// Check returns nil if key may sign for the named server at the given time,
// and otherwise the reason, worded to follow "the key".
func (l TrustList) Check(key ed25519.PublicKey, server string, now time.Time) error {
	if l.Revokes(key) {
		return errors.New("is revoked")
	}
	reason := errors.New("is not in the trust list")
	for _, e := range l {
		if !e.Key.Equal(key) {
			continue
		}
		reason = e.check(server, now)
		if reason == nil {
			return nil
		}
	}
	return reason
}

// check says why the entry does not cover that server at that time, or returns nil.
func (e Entry) check(server string, now time.Time) error {
	switch {
	case !matches(e.Servers, server) && server == "":
		return fmt.Errorf("is trusted only for %s, and the manifest names no server", e.Servers)
	case !matches(e.Servers, server):
		return fmt.Errorf("is trusted only for %s, not for %q", e.Servers, server)
	case !matches(e.Namespaces, namespace):
		return fmt.Errorf("is trusted only in the namespaces %s, not in %s", e.Namespaces, namespace)
	case now.Before(e.ValidAfter):
		return fmt.Errorf("is not trusted until %s", e.ValidAfter.Format(time.RFC3339))
	case !e.ValidBefore.IsZero() && now.After(e.ValidBefore):
		return fmt.Errorf("expired from the trust list at %s", e.ValidBefore.Format(time.RFC3339))
	}
	return nil
}

// matches reports whether a name matches one of the patterns, and none of those that start with "!".
func matches(patterns, name string) bool {
	if patterns == "" {
		return true
	}
	matched := false
	for pattern := range strings.SplitSeq(patterns, ",") {
		pattern, negated := strings.CutPrefix(strings.TrimSpace(pattern), "!")
		if !matchesOne(pattern, name) {
			continue
		}
		if negated {
			return false
		}
		matched = true
	}
	return matched
}

func matchesOne(pattern, name string) bool {
	if name == "" {
		return pattern == "*" // Only a key that is trusted for every server may sign for a nameless one.
	}
	return glob.Match(pattern, name)
}
