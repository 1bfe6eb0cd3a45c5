package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A resource is a server's protected resource metadata (RFC 9728).
type resource struct {
	// Name goes into every request to the issuer, spelled as the server spells it.
	Name    string   `json:"resource"`
	Issuers []string `json:"authorization_servers"`
	Scopes  []string `json:"scopes_supported"`
}

// errOtherResource means that the metadata would get this server a token that is meant for another.
var errOtherResource = errors.New("the server's OAuth metadata is for another resource")

// findResource reads the server's metadata from the URL that its challenge names, or else
// from the well-known places. It returns errAbsent if there is none, and nothing went wrong.
func (w *web) findResource(ctx context.Context, named string) (*resource, error) {
	var problem error
	for _, address := range w.resourceMetadataURLs(named) {
		r, err := w.readResource(ctx, address)
		switch {
		case err == nil:
			return r, nil
		case errors.Is(err, errOtherResource):
			problem = err
		case !errors.Is(err, errAbsent):
			problem = cmp.Or(problem, fmt.Errorf("reading the server's metadata: %w", err))
		}
	}
	return nil, cmp.Or(problem, errAbsent)
}

// resourceMetadataURLs returns the places to try, in the specification's order.
func (w *web) resourceMetadataURLs(named string) []string {
	var addresses []string
	if u, err := w.server.Parse(named); named != "" && err == nil {
		addresses = append(addresses, u.String())
	}
	root := mcpclient.Origin(w.server.String()) + "/.well-known/oauth-protected-resource"
	path := w.server.EscapedPath()
	addresses = append(addresses, root+strings.TrimSuffix(path, "/"), root+path, root)
	return slices.Compact(addresses)
}

func (w *web) readResource(ctx context.Context, address string) (*resource, error) {
	var r resource
	if err := w.get(ctx, address, &r); err != nil {
		return nil, err
	}
	if r.Name == "" {
		return nil, errAbsent
	}
	if !covers(r.Name, w.server) {
		return nil, fmt.Errorf("%w, %s; connect by the URL that it names, or have its operator correct it",
			errOtherResource, placeOf(r.Name, w.server.String()))
	}
	return &r, nil
}

// covers reports whether a resource's name is a server's URL, or a parent of it on the same origin.
func covers(name string, server *url.URL) bool {
	u, err := url.Parse(name)
	if err != nil || mcpclient.Origin(name) != mcpclient.Origin(server.String()) {
		return false
	}
	parent := strings.TrimSuffix(u.EscapedPath(), "/") + "/"
	return strings.HasPrefix(server.EscapedPath()+"/", parent)
}

// placeOf says where an address is that differs from the expected one, without showing its path.
func placeOf(address, expected string) string {
	origin := mcpclient.Origin(address)
	if origin == mcpclient.Origin(expected) {
		return "on another path of " + origin
	}
	return "at " + origin
}
