package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const maxRedirects = 10

// A download fetches one file. It is its own transport, which is the one place
// that adds credentials, so that no redirect can carry them elsewhere.
type download struct {
	Options
	address *url.URL
	// limit is on the bytes after any decompression.
	limit int64
	// mayLeaveOrigin allows redirects to other origins.
	mayLeaveOrigin bool
}

// get returns the file. Its error has no more of any URL than the origin.
func (d download) get(ctx context.Context) ([]byte, error) {
	// Package http would send a user and password in the URL by rules of its own.
	address := *d.address
	address.User = nil
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, d.explain(ctx, err)
	}
	client := http.Client{Transport: d, CheckRedirect: d.checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, d.explain(ctx, err)
	}
	defer response.Body.Close()

	if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	if response.ContentLength > d.limit {
		return nil, d.tooLarge()
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, d.limit+1))
	if err != nil {
		return nil, d.explain(ctx, fmt.Errorf("the download broke off: %w", err))
	}
	if int64(len(data)) > d.limit {
		return nil, d.tooLarge()
	}
	return data, nil
}

func (d download) tooLarge() error {
	if d.limit >= 1<<20 {
		return fmt.Errorf("the answer is larger than the limit of %d MiB", d.limit>>20)
	}
	return fmt.Errorf("the answer is larger than the limit of %d bytes", d.limit)
}

// explain rewords an error of package http, which quotes the whole URL.
func (d download) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err
	}
	return errors.New(safetext.Line(mcpclient.Redact(d.address.String(), err.Error())))
}

func (d download) checkRedirect(next *http.Request, via []*http.Request) error {
	previous := via[len(via)-1]
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("more redirects than the limit of %d", maxRedirects)
	case previous.URL.Scheme == "https" && next.URL.Scheme != "https":
		return fmt.Errorf("it redirects from https to %s, which is not followed", originOf(next.URL))
	case !d.mayLeaveOrigin && originOf(next.URL) != originOf(d.address):
		return fmt.Errorf("it redirects to %s; if you trust that host, name it instead", originOf(next.URL))
	}
	return nil
}

// RoundTrip sends one request of the download.
func (d download) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Del("Referer") // It would tell the next host the path and the query.
	if originOf(request.URL) == originOf(d.address) {
		d.addCredentials(request)
	}
	request.Header.Set("User-Agent", cmp.Or(request.Header.Get("User-Agent"), "ssx"))

	response, err := d.transport().RoundTrip(request)
	if err != nil {
		return nil, err
	}
	// Package http would quote an address that it cannot parse.
	if _, err := url.Parse(response.Header.Get("Location")); err != nil {
		_ = response.Body.Close()
		return nil, errors.New("it redirects to an invalid URL")
	}
	return response, nil
}

// addCredentials sends a user and password in the URL as basic authentication, as a scan does.
func (d download) addCredentials(request *http.Request) {
	for name, values := range d.Header {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	if user := d.address.User; user != nil && request.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
}

func (d download) transport() http.RoundTripper {
	if d.Client != nil && d.Client.Transport != nil {
		return d.Client.Transport
	}
	return http.DefaultTransport
}

func originOf(address *url.URL) string {
	return mcpclient.Origin(address.String())
}
