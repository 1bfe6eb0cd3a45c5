package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"sync/atomic"
)

const (
	jsonType        = "application/json"
	eventStreamType = "text/event-stream"
	maxRedirects    = 10
)

// An httpTransport carries every request of an httpLink. It is the one place that adds
// credentials, so that neither a redirect nor a legacy endpoint event can send them elsewhere.
type httpTransport struct {
	dialer   *dialer
	base     *http.Transport
	endpoint string      // the server's URL, less any user and password
	header   http.Header // what the user gave for this server
	version  atomic.Pointer[string]
	// repliesInResponse is set for streamable HTTP. Legacy SSE replies on a stream of its own.
	repliesInResponse bool
}

// newHTTPTransport checks the server's URL. Its error does not quote it, since it may hold a secret.
func newHTTPTransport(d *dialer) (*httpTransport, error) {
	u, err := url.Parse(d.server.URL)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("not a valid http or https URL")
	}
	u.User = nil
	return &httpTransport{
		dialer:   d,
		base:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16},
		endpoint: u.String(),
		header:   headerFor(d.server),
	}, nil
}

// headerFor returns a server's headers under their canonical names. A user and
// password in the URL become basic authentication.
func headerFor(server Server) http.Header {
	request := http.Request{Header: http.Header{}}
	for name, values := range server.Header {
		for _, value := range values {
			request.Header.Add(name, value)
		}
	}
	u, err := url.Parse(server.URL)
	if err == nil && u.User != nil && request.Header.Get("Authorization") == "" {
		password, _ := u.User.Password()
		request.SetBasicAuth(u.User.Username(), password)
	}
	return request.Header
}

func (t *httpTransport) client() *http.Client {
	return &http.Client{Transport: t, CheckRedirect: checkRedirect}
}

// checkRedirect refuses a redirect that turns a POST into a GET, which leads to a page and not to MCP.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return fmt.Errorf("more redirects than the limit of %d", maxRedirects)
	}
	if next.Method != via[0].Method {
		return fmt.Errorf("the server redirects to a page at %s, perhaps to sign in; check the URL and the credentials",
			Origin(next.URL.String()))
	}
	return nil
}

// RoundTrip turns a failing status into an error, so that go-sdk passes it on whole.
func (t *httpTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if Origin(request.URL.String()) != Origin(t.endpoint) {
		return nil, errOtherOrigin(request.URL)
	}
	request = t.withHeaders(request)
	response, err := t.sendWithToken(request)
	if err != nil {
		return nil, err
	}
	if err := t.checkResponse(request, response); err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	response.Body = meter{ReadCloser: response.Body, dialer: t.dialer}
	return response, nil
}

// withHeaders returns a copy of the request with the server's headers and the call's own.
func (t *httpTransport) withHeaders(request *http.Request) *http.Request {
	request = request.Clone(request.Context())
	for name, values := range t.header {
		if request.Header[name] == nil {
			request.Header[name] = values
		}
	}
	own, _ := callHeader(request.Context())
	maps.Copy(request.Header, own)
	request.Host = cmp.Or(t.header.Get("Host"), request.Host)
	request.Header.Set("User-Agent", cmp.Or(t.header.Get("User-Agent"), "ssx"))
	// go-sdk knows the agreed version only where its own client did the handshake.
	if version := t.version.Load(); version != nil {
		request.Header.Set("Mcp-Protocol-Version", *version)
	}
	return request
}

// checkResponse refuses a failing status, and a reply that cannot be MCP.
func (t *httpTransport) checkResponse(request *http.Request, response *http.Response) error {
	if response.StatusCode >= http.StatusBadRequest {
		return readRefusal(response, t.dialer.secrets)
	}
	_, isCall := callHeader(request.Context())
	isRedirect := response.StatusCode >= http.StatusMultipleChoices
	if !t.repliesInResponse || !isCall || request.Method != http.MethodPost || isRedirect {
		return nil
	}
	kind := mediaType(response)
	if kind == jsonType || kind == eventStreamType {
		return nil
	}
	return fmt.Errorf("the answer is %q, not MCP; it may be a sign-in page, so check the URL and the credentials", kind)
}

// mediaType returns a response's Content-Type without its parameters, or "".
func mediaType(response *http.Response) string {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return kind
}

// callKey is the key of a call's headers in a context, which is the only way through go-sdk.
type callKey struct{}

// withCallHeader marks a context as a call's. The header may be nil.
func withCallHeader(ctx context.Context, header http.Header) context.Context {
	return context.WithValue(ctx, callKey{}, header)
}

// callHeader returns a call's own headers, and whether the context belongs to a call at all.
func callHeader(ctx context.Context) (header http.Header, isCall bool) {
	header, isCall = ctx.Value(callKey{}).(http.Header)
	return header, isCall
}
