package mcpclient

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// mendRedirect corrects the redirects that only add or drop a final slash, or that
// a server behind a TLS proxy points at http. It refuses any other that leaves TLS.
func mendRedirect(response *http.Response) error {
	if !isRedirect(response.StatusCode) {
		return nil
	}
	target, err := response.Location()
	if err != nil {
		return nil //nolint:nilerr // The client reports a redirect that leads nowhere.
	}
	from := response.Request.URL
	onlySlash := differByFinalSlash(from.Path, target.Path)
	if leavesTLS(from, target) {
		// A proxy may also hide its own name from the server.
		meansThisOrigin := onlySlash || (isSameHost(from, target) && from.RequestURI() != target.RequestURI())
		if !meansThisOrigin {
			return errInClear(target)
		}
		target.Scheme = from.Scheme
		target.Host = from.Host
		response.Header.Set("Location", target.String())
	}
	// Any other status would turn a POST into a GET.
	if onlySlash && Origin(target.String()) == Origin(from.String()) {
		response.StatusCode = http.StatusTemporaryRedirect
	}
	return nil
}

func isRedirect(status int) bool {
	return status >= http.StatusMultipleChoices && status < http.StatusBadRequest
}

func differByFinalSlash(a, b string) bool {
	return a == b+"/" || b == a+"/"
}

func isSameHost(a, b *url.URL) bool {
	return strings.EqualFold(a.Hostname(), b.Hostname())
}

// leavesTLS reports a step from https to plain http.
func leavesTLS(from, to *url.URL) bool {
	return from.Scheme == "https" && to.Scheme == "http"
}

// errInClear does not advise the other URL, since credentials would follow the user there.
func errInClear(target *url.URL) error {
	return fmt.Errorf("the server points to %s, which is not encrypted, so nothing is sent there; "+
		"its operator must make it point to https, which behind a proxy takes X-Forwarded-Proto", Origin(target.String()))
}

// errOtherOrigin advises the other URL only if credentials would be safe on the way there.
func errOtherOrigin(target *url.URL) error {
	step := "if you trust it, give that URL instead"
	if !IsPrivate(target) {
		step = "it is not encrypted, so ask its operator for an https URL"
	}
	return fmt.Errorf("the server points to another origin, %s; %s", Origin(target.String()), step)
}

// A legacyTransport is for legacy SSE, where the server names the address for requests.
// Behind a TLS proxy it may name that with http too.
type legacyTransport struct {
	*httpTransport
}

func (t legacyTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	own, err := url.Parse(t.endpoint)
	if err != nil {
		return nil, err
	}
	if leavesTLS(own, request.URL) {
		if !isSameHost(own, request.URL) {
			return nil, errInClear(request.URL)
		}
		request = request.Clone(request.Context())
		request.URL.Scheme = own.Scheme
		request.URL.Host = own.Host
		request.Host = own.Host
	}
	return t.httpTransport.RoundTrip(request)
}
