package mcpclient

import (
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"sync"
)

const (
	// maxCookies is as many as a browser keeps for one site.
	maxCookies = 180
	// minCookieSecretLength leaves out values such as "true" and "node-a".
	minCookieSecretLength = 12
)

// cookies are those that a server has set since ssx connected. A load balancer uses
// them to lead back to the node that has the session. They are never stored.
type cookies struct {
	mu     sync.Mutex
	jar    *cookiejar.Jar       // nil until a cookie is set
	values map[cookieKey]string // the latest value of each cookie
}

// A cookieKey tells one cookie from another.
type cookieKey struct {
	name, domain, path string
}

// keep takes the cookies that a response sets.
func (c *cookies) keep(response *http.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, cookie := range response.Cookies() {
		if c.jar == nil {
			// A jar for one origin needs no list of public suffixes, and then cannot fail.
			c.jar, _ = cookiejar.New(nil)
			c.values = map[cookieKey]string{}
		}
		key := cookieKey{name: cookie.Name, domain: cookie.Domain, path: cookie.Path}
		_, known := c.values[key]
		if known || len(c.values) < maxCookies {
			c.values[key] = cookie.Value
			c.jar.SetCookies(response.Request.URL, []*http.Cookie{cookie})
		}
	}
}

// addTo gives a request the cookies from the user's headers, and those of the server's that have other names.
func (c *cookies) addTo(request *http.Request, userHeader http.Header) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.jar == nil {
		return
	}
	user := http.Request{Header: userHeader}
	pairs := slices.Clone(userHeader.Values("Cookie"))
	for _, cookie := range c.jar.Cookies(request.URL) {
		if len(user.CookiesNamed(cookie.Name)) == 0 {
			pairs = append(pairs, cookie.String())
		}
	}
	request.Header.Del("Cookie")
	if len(pairs) > 0 {
		request.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

// secrets returns the values that could be a session's key.
func (c *cookies) secrets() []secret {
	c.mu.Lock()
	defer c.mu.Unlock()
	var found []secret
	for _, value := range c.values {
		if len(value) >= minCookieSecretLength {
			found = append(found, secret{value: value, label: "[a cookie]"})
		}
	}
	return found
}
