package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
)

// Origin returns the part of a URL that may be shown: scheme, host and port.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return "the URL"
	}
	host := strings.ToLower(u.Host)
	return u.Scheme + "://" + strings.TrimSuffix(host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
}

// An httpLink is a go-sdk connection, and the RoundTripper under it.
type httpLink struct {
	mcp.Connection
	dialer   *dialer
	endpoint string
	header   http.Header
	base     *http.Transport
	version  atomic.Pointer[string]
	stream   *stream // for a lasting connection by streamable HTTP
}

// A request's context may carry headers of its own under this key.
type headerKey struct{}

// The meter bounds all replies together, so no event needs a bound of its own.
const anyEventSize = 2 * canon.MaxSize

func (v *dialer) dialStreamable(ctx context.Context) (link, error) {
	l, err := v.dialHTTP(ctx, func(endpoint string, client *http.Client) mcp.Transport {
		return &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: client, DisableStandaloneSSE: true, MaxEventSize: anyEventSize}
	})
	if err == nil && v.client.Receive != nil {
		l.(*httpLink).addStream(ctx)
	}
	return l, err
}

func (v *dialer) dialSSE(ctx context.Context) (link, error) {
	// A server that is not of this kind may hold the stream open and say nothing.
	ctx, cancel := context.WithTimeout(ctx, 5*patience)
	defer cancel()
	return v.dialHTTP(ctx, func(endpoint string, client *http.Client) mcp.Transport {
		return &mcp.SSEClientTransport{Endpoint: endpoint, HTTPClient: client, MaxEventSize: anyEventSize}
	})
}

func (v *dialer) dialHTTP(ctx context.Context, transport func(string, *http.Client) mcp.Transport) (link, error) {
	u, err := url.Parse(v.server.URL)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("not a valid http or https URL")
	}
	l := &httpLink{dialer: v, header: headerFor(v.server), base: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16}}
	u.User = nil
	l.endpoint = u.String()
	if l.Connection, err = transport(l.endpoint, &http.Client{Transport: l, CheckRedirect: checkRedirect}).Connect(ctx); err != nil {
		l.base.CloseIdleConnections()
		return nil, v.secrets.explain(err)
	}
	return l, nil
}

func headerFor(server Server) http.Header {
	request := http.Request{Header: http.Header{}}
	for name, values := range server.Header {
		for _, value := range values {
			request.Header.Add(name, value)
		}
	}
	if u, err := url.Parse(server.URL); err == nil && u.User != nil && request.Header.Get("Authorization") == "" {
		password, _ := u.User.Password()
		request.SetBasicAuth(u.User.Username(), password)
	}
	return request.Header
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case len(via) >= 10:
		return errors.New("more redirects than the limit of 10")
	case next.Method != via[0].Method:
		return fmt.Errorf("the server redirects to a page at %s, perhaps to sign in; check the URL and the credentials", Origin(next.URL.String()))
	}
	return nil
}

func (l *httpLink) starting() bool { return false }

func (l *httpLink) agreed(version string) {
	if l.version.Store(&version); l.stream != nil && version < ModernVersion {
		l.stream.start()
	}
}

func (l *httpLink) hearsAll() bool { return l.stream == nil || l.stream.open.Load() }

func (l *httpLink) close() string {
	closed := make(chan struct{})
	go func() { // ending the session is a courtesy, and the server may stall it
		defer close(closed)
		_ = l.Close()
		l.base.CloseIdleConnections()
	}()
	within(time.Second, closed)
	return ""
}

// RoundTrip is the one place that adds credentials, so that neither a redirect
// nor a legacy endpoint event can send them elsewhere.
func (l *httpLink) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin := Origin(request.URL.String()); origin != Origin(l.endpoint) {
		return nil, fmt.Errorf("the server points to another origin, %s; if you trust it, give that URL instead", origin)
	}
	request = request.Clone(request.Context())
	for name, values := range l.header {
		if request.Header[name] == nil {
			request.Header[name] = values
		}
	}
	own, _ := request.Context().Value(headerKey{}).(http.Header)
	maps.Copy(request.Header, own)
	request.Host = cmp.Or(l.header.Get("Host"), request.Host)
	request.Header.Set("User-Agent", cmp.Or(l.header.Get("User-Agent"), "ssx"))
	if version := l.version.Load(); version != nil {
		request.Header.Set("Mcp-Protocol-Version", *version)
	}
	response, err := l.send(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		return nil, l.refusal(response)
	}
	response.Body = meter{response.Body, l.dialer}
	return response, nil
}

// send adds the OAuth token, and tries once more with a new one if that is refused.
func (l *httpLink) send(request *http.Request) (*http.Response, error) {
	if l.dialer.server.Token == nil || l.header.Get("Authorization") != "" {
		return l.base.RoundTrip(request)
	}
	var refused *http.Response
	for {
		token, err := l.dialer.server.Token(request.Context(), refused)
		if refused != nil && err == nil && (token == "" || "Bearer "+token == request.Header.Get("Authorization")) {
			return refused, nil
		}
		if refused != nil {
			_ = refused.Body.Close()
			if request = request.Clone(request.Context()); err == nil && request.GetBody != nil {
				request.Body, err = request.GetBody()
			}
		}
		if err != nil {
			return nil, signInError{errors.New(l.dialer.secrets.quote(err.Error())), err}
		}
		if l.dialer.secrets.addToken(token); token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := l.base.RoundTrip(request)
		if err != nil || response.StatusCode != http.StatusUnauthorized || refused != nil {
			return response, err
		}
		refused = response
	}
}

func (l *httpLink) refusal(response *http.Response) error {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	var body []byte
	if mediaType != "text/html" && mediaType != "text/event-stream" {
		body, _ = io.ReadAll(io.LimitReader(response.Body, 64<<10))
	}
	r := errorIn(body)
	r.status, r.message = response.StatusCode, l.dialer.secrets.quote(r.message)
	r.oauth = strings.Contains(response.Header.Get("WWW-Authenticate"), "resource_metadata")
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		r.retryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(response.Header.Get("Retry-After")); err == nil {
		r.retryAfter = time.Until(at)
	}
	return r
}

// errorIn reads the JSON-RPC error in a body, whatever its id. Failing that,
// the body is the message.
func errorIn(body []byte) *refusal {
	v, _ := canon.Parse(body)
	envelope, _ := v.(map[string]any)
	members, _ := envelope["error"].(map[string]any)
	message, _ := members["message"].(string)
	number, _ := members["code"].(json.Number)
	code, _ := number.Int64()
	data, _ := canon.Scroll(members["data"])
	r := &refusal{code: code, message: cmp.Or(message, string(body)), data: data}
	if code != 0 {
		r.sent = &jsonrpc.Error{Code: code, Message: message, Data: data}
	}
	return r
}
