package oauth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

const (
	requestTimeout  = 30 * time.Second
	maxRedirects    = 5
	maxDocumentSize = 1 << 20
)

// A web makes the requests of OAuth for one server. They carry none of that server's headers.
type web struct {
	client *http.Client
	server *url.URL // without the parts that an issuer has no business seeing
}

// newWeb reads the TLS files. The caller must close the web.
func newWeb(address string, files mcpclient.TLS) (*web, error) {
	server, err := url.Parse(resourceURL(address))
	if err != nil {
		return nil, errors.New("not a valid URL")
	}
	client, err := mcpclient.HTTPClient(files)
	if err != nil {
		return nil, err
	}
	w := &web{client: client, server: server}
	client.Timeout = requestTimeout
	client.CheckRedirect = w.checkRedirect
	return w, nil
}

func (w *web) close() {
	w.client.CloseIdleConnections()
}

// resourceURL is an address without its user, query and fragment.
func resourceURL(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	u.User = nil
	u.RawQuery = ""
	u.Fragment = ""
	return u.String()
}

// checkRedirect follows only a GET, so that no secret is posted to another place.
func (w *web) checkRedirect(next *http.Request, via []*http.Request) error {
	if via[0].Method != http.MethodGet || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return w.checkReadable(next.URL.String())
}

// checkReadable allows metadata in clear only from a server that the user reaches that way.
func (w *web) checkReadable(address string) error {
	if mcpclient.Origin(address) == mcpclient.Origin(w.server.String()) {
		return nil
	}
	return checkPrivate(address)
}

// checkPrivate refuses an address on the way to which others could read or change a request.
func checkPrivate(address string) error {
	u, err := url.Parse(address)
	if err != nil || !mcpclient.IsPrivate(u) {
		return fmt.Errorf("%s is not https, which OAuth needs; its operator must change that", mcpclient.Origin(address))
	}
	return nil
}

// errAbsent means that an address answers, but not with a document.
var errAbsent = errors.New("there is no such document")

// get reads a JSON document. It takes a web page for none, since many sites answer every path with one.
func (w *web) get(ctx context.Context, address string, document any) error {
	if err := w.checkReadable(address); err != nil {
		return err
	}
	status, body, err := w.exchange(ctx, http.MethodGet, address, nil)
	switch {
	case err != nil:
		return err
	case isBusy(status):
		return errBusy(address, status)
	case status != http.StatusOK || !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")):
		return errAbsent
	}
	if err := json.Unmarshal(body, document); err != nil {
		return fmt.Errorf("%s sends metadata that is not valid: %w", mcpclient.Origin(address), err)
	}
	return nil
}

// isBusy reports a status that says nothing about the request.
func isBusy(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

func errBusy(address string, status int) error {
	return fmt.Errorf("%s answers with HTTP %d; %w", mcpclient.Origin(address), status, mcpclient.ErrTryLater)
}

// exchange sends a request, with a JSON body or none, and returns the answer.
func (w *web) exchange(ctx context.Context, method, address string, body []byte) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return 0, nil, errors.New("the metadata holds a URL that is not valid")
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "ssx")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := w.client.Do(request)
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxDocumentSize+1))
	if err != nil {
		return 0, nil, fmt.Errorf("%s: %w", mcpclient.Origin(address), err)
	}
	if len(answer) > maxDocumentSize {
		return 0, nil, fmt.Errorf("%s sends more than the limit of 1 MiB", mcpclient.Origin(address))
	}
	return response.StatusCode, answer, nil
}
