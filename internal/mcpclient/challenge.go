package mcpclient

import (
	"net/http"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A Challenge is what a server says about OAuth when it denies access. Any part may be missing.
type Challenge struct {
	MetadataURL string
	Scopes      []string
	// LacksScope means that the token is good, but does not allow this request.
	LacksScope bool
}

// challengeParameter matches name=value and name="value". Like the official SDKs,
// it does not mind what stands between them, since servers get the commas wrong.
var challengeParameter = lazy.Regexp(`([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,"]+))`)

// ReadChallenge reads the WWW-Authenticate headers of a response.
func ReadChallenge(header http.Header) Challenge {
	var c Challenge
	text := strings.Join(header.Values("WWW-Authenticate"), ", ")
	for _, match := range challengeParameter().FindAllStringSubmatch(text, -1) {
		value := match[2] + match[3]
		switch strings.ToLower(match[1]) {
		case "resource_metadata":
			c.MetadataURL = value
		case "scope":
			c.Scopes = strings.Fields(value)
		case "error":
			c.LacksScope = value == "insufficient_scope"
		}
	}
	return c
}

// wantsAnotherToken reports whether a new or a wider token might change a response.
func wantsAnotherToken(response *http.Response) bool {
	if response.StatusCode == http.StatusForbidden {
		return ReadChallenge(response.Header).LacksScope
	}
	return response.StatusCode == http.StatusUnauthorized
}
