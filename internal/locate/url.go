package locate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
)

// wellKnownPath comes before a server's own path in the address of its manifest.
const wellKnownPath = "/.well-known/ssx-manifest"

func parseURL(text string) (Reference, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return Reference{}, errors.New("the place of the manifest is not a valid http or https URL")
	}
	if strings.HasSuffix(strings.ToLower(address.Path), ".json") || isWellKnown(address) {
		return Reference{address: address}, nil
	}
	return Reference{address: publishedAt(address), isServer: true}, nil
}

func isWellKnown(address *url.URL) bool {
	return strings.HasPrefix(address.Path+"/", wellKnownPath+"/")
}

// publishedAt returns the address of a server's manifest. The query goes, since it
// belongs to the server. So does a final slash, so that a plain file can be served.
func publishedAt(server *url.URL) *url.URL {
	// Dot segments, even escaped ones, must not lead out of the well-known folder.
	dots := strings.NewReplacer("%2e", ".", "%2E", ".")
	own := path.Clean("/" + dots.Replace(server.EscapedPath()))
	escaped := wellKnownPath + strings.TrimSuffix(own, "/")
	unescaped, _ := url.PathUnescape(escaped) // EscapedPath gives only valid escapes.
	return &url.URL{Scheme: server.Scheme, User: server.User, Host: server.Host, Path: unescaped, RawPath: escaped}
}

func (r Reference) readURL(ctx context.Context, options Options) ([]byte, error) {
	// A manifest is signed, so another host, such as a CDN, may deliver it.
	d := download{Options: options, address: r.address, limit: canon.MaxSize, mayLeaveOrigin: true}
	data, err := d.get(ctx)
	if status, ok := errors.AsType[statusError](err); ok && status.isMissing() {
		return nil, r.notPublished(status.Error())
	}
	if err != nil {
		return nil, err
	}
	// Many sites answer every path with a page.
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return nil, r.notPublished("the answer is a web page")
	}
	return data, nil
}

func (r Reference) notPublished(why string) error {
	if r.isServer {
		return fmt.Errorf("%w: for %s followed by the server's path, %s; ask its publisher for one",
			ErrNotPublished, wellKnownPath, why)
	}
	return fmt.Errorf("%w: %s; check the URL", ErrNotPublished, why)
}

// A statusError is an HTTP status other than 200. It quotes nothing that the server sent.
type statusError int

func (s statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the answer is HTTP %d %s", int(s), http.StatusText(int(s))))
}

func (s statusError) isMissing() bool {
	return s == http.StatusNotFound || s == http.StatusGone
}
